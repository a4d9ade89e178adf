find_package(hwy REQUIRED)
find_package(Freetype REQUIRED)

set(simd_sources
    kernel/row_writer.cpp kernel/simd_target.cpp
    ascii/ascii_choose.cpp ascii/ascii_draw.cpp ascii/ascii_means.cpp ascii/ascii_votes.cpp
    dither/dots_paint.cpp dither/dots_read.cpp
    edges/edges_cpu.cpp
    sobel/sobel_cpu.cpp)

if(EMSCRIPTEN)
    set(compute_sources kernel/compute_webgl.cpp)
else()
    set(compute_sources ascii/ascii_gl.cpp edges/edges_gl.cpp sobel/sobel_gl.cpp)
endif()

# A new look is a new file.
file(GLOB look_files CONFIGURE_DEPENDS looks/*.fs looks/*.vs)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${look_files})
list(FILTER look_files INCLUDE REGEX "\\.fs$")
foreach(file IN LISTS look_files)
    cmake_path(GET file STEM name)
    file(READ ${file} text)
    string(APPEND looks "{\"${name}.fs\", R\"gobo(${text})gobo\"")
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/looks/${name}.vs)
        file(READ looks/${name}.vs text)
        string(APPEND looks ", \"${name}.vs\", R\"gobo(${text})gobo\"")
    endif()
    string(APPEND looks "},\n")
endforeach()
configure_file(looks/looks.cpp.in looks.cpp @ONLY)

gobo_layer(effects
    SOURCES
        ${simd_sources} ${compute_sources}
        kernel/gaussian.cpp
        ascii/ascii.cpp ascii/ascii_cpu.cpp ascii/ascii_plan.cpp ascii/ascii_settings.cpp
        ascii/builtin_font.cpp ascii/font_face.cpp ascii/glyph_set.cpp
        dither/dither.cpp dither/dither_settings.cpp dither/palette_source.cpp dither/shot_palette.cpp
        edges/edges.cpp
        ${CMAKE_CURRENT_BINARY_DIR}/looks.cpp
        skin/lightmap.cpp skin/maps.cpp skin/model.cpp skin/portrait.cpp skin/profile.cpp skin/rabbit.cpp
        skin/shader.cpp skin/sheet.cpp skin/skin.cpp skin/skin_settings.cpp skin/stance.cpp
        sobel/sobel.cpp
    PUBLIC gobo_core gobo_halftone
    PRIVATE gobo_gl gobo_mesh hwy::hwy Freetype::Freetype)

gobo_embed(gobo_effects
    kernel/kernel.glsl kernel/gaussian.glsl
    ascii/ascii.glsl ascii/measure.comp ascii/choose.comp ascii/draw.comp ascii/pixel_font.txt
    edges/edges.comp
    skin/skin.glsl skin/shadow.glsl skin/dress.glsl skin/bake.glsl skin/blur.glsl
    skin/surface.glsl skin/compose.glsl skin/map.glsl
    sobel/sobel.comp)

gobo_vectorise(${simd_sources})
