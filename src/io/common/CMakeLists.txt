gobo_layer(io_common
    SOURCES
        camera_choice.cpp camera_mode.cpp camera_source.cpp file_names_${GOBO_SYSTEM}.cpp
        looped_source.cpp output_file.cpp rate_converter.cpp reconnecting_sink.cpp sequence_pattern.cpp
    PUBLIC gobo_convert
    PRIVATE gobo_io_system)
