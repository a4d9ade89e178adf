gobo_test(gl SOURCES gl_test.cpp LINK gobo_gl gobo_io_context)
