find_package(hwy REQUIRED)

set(simd_sources
    byte_plane.cpp pack.cpp plane_resampler.cpp reformat.cpp rematrix.cpp resampler.cpp rgb_rows.cpp unpack.cpp)
if(WIN32)
    list(APPEND simd_sources texel_formats.cpp)
endif()
gobo_layer(convert
    SOURCES ${simd_sources} conformer.cpp conversion.cpp density_map.cpp nearest.cpp orientation.cpp
    PUBLIC gobo_core
    PRIVATE hwy::hwy)
gobo_vectorise(${simd_sources})
gobo_exact_floats(plane_resampler.cpp)
