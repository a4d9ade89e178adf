gobo_test(io_v4l2 SOURCES choice_test.cpp LINK gobo_io_system gobo_io_v4l2)
