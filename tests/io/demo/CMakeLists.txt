gobo_test(io_demo SOURCES generated_test.cpp painter_test.cpp LINK gobo_io_demo)
