find_package(nlohmann_json REQUIRED)

gobo_layer(test_shapes SOURCES shapes.cpp PUBLIC gobo_mesh)
gobo_test(mesh SOURCES reader_test.cpp LINK gobo_test_shapes gobo_engine nlohmann_json::nlohmann_json)

# The brute-force reference is slow enough to be worth optimising.
gobo_layer(test_scattering SOURCES scattering.cpp PUBLIC gobo_test_shapes gobo_effects gobo_gl)
gobo_test(skin SOURCES seams_test.cpp skin_test.cpp LINUX web_test.cpp LINK gobo_test_scattering gobo_engine gobo_gl gobo_io_context)
target_include_directories(test_skin PRIVATE ../effects ${PROJECT_BINARY_DIR}/src/effects/embedded)
