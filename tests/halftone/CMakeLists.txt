find_package(hwy REQUIRED)

# References are slow enough to be worth optimising.
gobo_layer(test_tone SOURCES float_picture.cpp PUBLIC gobo_halftone)
gobo_layer(test_diffusion SOURCES reference.cpp PUBLIC gobo_halftone)
gobo_test(halftone
    SOURCES diffusion_test.cpp palette_test.cpp scatter_test.cpp stable_test.cpp
    LINK gobo_test_diffusion gobo_test_tone hwy::hwy)
foreach(target IN ITEMS gobo_test_diffusion test_halftone)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src/halftone)
endforeach()

# Built here too, for the warnings and the lint.
add_executable(example_forest ${PROJECT_SOURCE_DIR}/examples/forest/forest.cpp)
target_link_libraries(example_forest PRIVATE Gobo::halftone)
target_compile_options(example_forest PRIVATE ${GOBO_WARNINGS})

if(NOT WIN32 AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    add_test(NAME Example.AGameLinksHalftoneAlone COMMAND ${CMAKE_CTEST_COMMAND}
        --build-and-test ${PROJECT_SOURCE_DIR}/examples/forest ${CMAKE_CURRENT_BINARY_DIR}/forest
        --build-generator ${CMAKE_GENERATOR}
        --build-options -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
            -DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
        --test-command forest)
    set_tests_properties(Example.AGameLinksHalftoneAlone PROPERTIES
        LABELS example TIMEOUT 600 PASS_REGULAR_EXPRESSION "\n120 trees")
endif()
