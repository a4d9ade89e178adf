gobo_test(io_port SOURCES port_test.cpp LINK gobo_io_port)
