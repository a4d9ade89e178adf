gobo_layer(io_port SOURCES output_file.cpp rate_converter.cpp sequence_pattern.cpp PUBLIC gobo_core)
