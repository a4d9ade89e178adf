gobo_layer(io_grabber SOURCES grabber_windows.cpp PUBLIC gobo_io_common PRIVATE gobo_io_system)
