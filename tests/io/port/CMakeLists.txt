gobo_test(io_port SOURCES camera_mode_test.cpp port_test.cpp LINUX posix_test.cpp LINK gobo_io_port)
