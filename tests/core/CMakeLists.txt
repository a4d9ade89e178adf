gobo_test(core SOURCES frame_test.cpp params_test.cpp LINK gobo_core)
