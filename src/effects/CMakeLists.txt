# The built-in effects, as they are listed to users. Each is a folder NAME that defines NAME_effect(), and
# `looks` stands for every ISF file in that folder.
set(effects ascii edges sobel dither autolight blur lut overlay erase looks skin)

find_package(hwy REQUIRED)
find_package(Freetype REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
file(GLOB simd_sources CONFIGURE_DEPENDS */*_simd.cpp)
file(GLOB texts CONFIGURE_DEPENDS */*.comp */*.glsl */*.txt)
if(EMSCRIPTEN)
    list(FILTER sources EXCLUDE REGEX "_gl\\.cpp$")
endif()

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

foreach(name IN LISTS effects)
    if(name STREQUAL "looks")
        string(APPEND additions "for (const ShaderText& look : builtin_looks()) all.push_back(look_effect(look));\n")
    else()
        string(APPEND declarations "EffectType ${name}_effect();\n")
        string(APPEND additions "all.push_back(${name}_effect());\n")
    endif()
endforeach()
configure_file(builtin_effects.cpp.in builtin_effects.cpp @ONLY)

gobo_layer(effects
    SOURCES ${sources} ${CMAKE_CURRENT_BINARY_DIR}/builtin_effects.cpp
    PUBLIC gobo_convert gobo_halftone
    PRIVATE gobo_gl gobo_isf gobo_mesh hwy::hwy Freetype::Freetype)
gobo_embed(gobo_effects ${texts})
gobo_vectorise(${simd_sources})
gobo_exact_floats(
    blur/plane_blur_simd.cpp kernel/color_table_simd.cpp kernel/tiles_simd.cpp kernel/warp_simd.cpp looks/toon_simd.cpp)
