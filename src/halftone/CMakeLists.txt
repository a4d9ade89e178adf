find_package(hwy REQUIRED)

gobo_layer(halftone
    SOURCES
        kernel.cpp threshold_map.cpp tiles.cpp words.cpp
        color_search.cpp color_space.cpp palette_adobe.cpp palette_choice.cpp palette_files.cpp palette_names.cpp
        palette_text.cpp
        ditherer.cpp temporal_filter.cpp level_quantizer.cpp ordered.cpp palette_map.cpp serpentine.cpp sub_block.cpp tone.cpp
        wavefront.cpp dot_search.cpp stabilizer.cpp
        density_grid.cpp exact_count.cpp jigsaw.cpp relaxation.cpp scatter.cpp spacing.cpp
    PRIVATE hwy::hwy)
# Its own headers are for its tests alone.
set_target_properties(gobo_halftone PROPERTIES INTERFACE_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(gobo_halftone PRIVATE ${PROJECT_SOURCE_DIR}/include)
gobo_publish(halftone gobo_halftone)
gobo_vectorise(color_search.cpp temporal_filter.cpp ordered.cpp density_grid.cpp exact_count.cpp serpentine.cpp wavefront.cpp
    dot_search.cpp stabilizer.cpp)
