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
