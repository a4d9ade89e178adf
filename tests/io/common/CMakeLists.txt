gobo_test(io_common SOURCES camera_mode_test.cpp common_test.cpp LINUX posix_test.cpp LINK gobo_io_common)
