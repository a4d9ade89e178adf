gobo_layer(io_port
    SOURCES
        camera_mode.cpp conformer.cpp looped_source.cpp output_file.cpp rate_converter.cpp
        reconnecting_sink.cpp sequence_pattern.cpp
    PUBLIC gobo_core)
