gobo_test(engine SOURCES chain_test.cpp preset_test.cpp LINK gobo_engine gobo_io_context)
target_compile_definitions(test_engine PRIVATE GOBO_PRESETS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/presets")
