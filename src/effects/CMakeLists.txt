find_package(hwy REQUIRED)
find_package(Freetype REQUIRED)

set(simd_sources
    kernel/row_writer.cpp kernel/simd_target.cpp
    ascii/ascii_choose.cpp ascii/ascii_draw.cpp ascii/ascii_means.cpp ascii/ascii_votes.cpp
    edges/edges_cpu.cpp
    sobel/sobel_cpu.cpp)

gobo_layer(effects
    SOURCES
        ${simd_sources}
        kernel/gaussian.cpp
        ascii/ascii.cpp ascii/ascii_cpu.cpp ascii/ascii_gl.cpp ascii/ascii_plan.cpp ascii/ascii_settings.cpp
        ascii/builtin_font.cpp ascii/font_face.cpp ascii/glyph_set.cpp
        edges/edges.cpp edges/edges_gl.cpp
        sobel/sobel.cpp sobel/sobel_gl.cpp
    PUBLIC gobo_core
    PRIVATE gobo_gl hwy::hwy Freetype::Freetype)

gobo_embed(gobo_effects
    kernel/kernel.glsl kernel/gaussian.glsl
    ascii/ascii.glsl ascii/measure.comp ascii/choose.comp ascii/draw.comp ascii/pixel_font.txt
    edges/edges.comp
    sobel/sobel.comp)

gobo_vectorise(${simd_sources})
