gobo_test(engine
    SOURCES
        allocations.cpp api_test.cpp chain_test.cpp continuous_test.cpp layers_test.cpp migration_test.cpp
        modulator_test.cpp preset_test.cpp renderer_test.cpp sound_test.cpp
    LINK gobo_api gobo_gl gobo_io_context)
set_source_files_properties(allocations.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(test_engine PRIVATE GOBO_PRESETS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/presets")
