gobo_test(engine
    SOURCES
        allocations.cpp api_test.cpp chain_test.cpp continuous_test.cpp layers_test.cpp migration_test.cpp
        modulator_test.cpp preset_test.cpp renderer_test.cpp sound_test.cpp
    LINK gobo_api gobo_gl gobo_io_context)
set_source_files_properties(allocations.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# scripts/gpu-check runs this program on another machine.
gobo_embed(test_engine presets/version-1.toml presets/version-1-every-parameter.toml)
