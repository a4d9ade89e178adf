find_package(hwy REQUIRED)
find_file(GOBO_TEST_FONT DejaVuSansMono-Bold.ttf PATHS /usr/share/fonts/truetype/dejavu NO_CMAKE_FIND_ROOT_PATH REQUIRED)

gobo_layer(test_scalar SOURCES scalar.cpp PUBLIC gobo_effects gobo_test_support)
gobo_test(effects
    SOURCES
        ascii_test.cpp autolight_test.cpp dither_test.cpp forms_test.cpp glyphs_test.cpp look_forms_test.cpp
        looks_test.cpp lut_test.cpp mosaic_test.cpp outlines_test.cpp
    LINUX web_test.cpp
    LINK gobo_test_scalar gobo_isf gobo_engine gobo_gl gobo_io_context hwy::hwy)
target_compile_definitions(test_effects PRIVATE GOBO_TEST_FONT="${GOBO_TEST_FONT}")
