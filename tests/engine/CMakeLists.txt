gobo_test(engine SOURCES chain_test.cpp LINK gobo_engine gobo_io_egl)
