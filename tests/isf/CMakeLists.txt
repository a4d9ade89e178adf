gobo_test(isf SOURCES fault_test.cpp host_test.cpp input_test.cpp LINK gobo_engine gobo_isf gobo_gl gobo_io_context)
