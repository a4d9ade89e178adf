gobo_layer(io_common
    SOURCES
        camera_choice.cpp camera_mode.cpp camera_source.cpp file_names_${GOBO_SYSTEM}.cpp frame_files.cpp
        looped_source.cpp output_file.cpp pipe_writer.cpp rate_converter.cpp reconnecting_sink.cpp
        sequence_pattern.cpp staging_folder.cpp
    PUBLIC gobo_convert
    PRIVATE gobo_io_system)
