# The layers' libraries, built for WebAssembly under the names that the layers look for. Those that are headers
# alone come from Debian's -dev packages, and the rest from the source packages that scripts/web unpacks.
set(sources $ENV{GOBO_WEB_SOURCES})
set(made ${PROJECT_BINARY_DIR}/libraries)

add_compile_options(-msimd128 -fwasm-exceptions -flto)
add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
add_link_options(-msimd128 -fwasm-exceptions -flto)

foreach(package fmt freetype glm hwy nlohmann_json threads)
    file(CONFIGURE OUTPUT ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake CONTENT "")
endforeach()
file(CONFIGURE OUTPUT ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/pkgconfig-config.cmake
    CONTENT "function(pkg_check_modules)\nendfunction()\n")

# /usr/include itself would bring this machine's C library along.
file(MAKE_DIRECTORY ${made}/include)
foreach(header fmt glm hwy kissfft nlohmann tiny_gltf.h tiny_obj_loader.h toml++)
    file(CREATE_LINK /usr/include/${header} ${made}/include/${header} SYMBOLIC)
endforeach()
set(GOBO_KISSFFT_FOLDER ${made}/include/kissfft)

# web_library(NAME [SOURCES ...] [TEXT C++] [INCLUDE FOLDER...] [DEFINE ...] [OWN_DEFINE ...])
function(web_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "TEXT" "SOURCES;INCLUDE;DEFINE;OWN_DEFINE")
    string(MAKE_C_IDENTIFIER web_${name} target)
    if(arg_TEXT)
        file(CONFIGURE OUTPUT ${made}/${target}.cpp CONTENT "${arg_TEXT}\n")
        list(APPEND arg_SOURCES ${made}/${target}.cpp)
    endif()
    set(scope INTERFACE)
    if(arg_SOURCES)
        set(scope PUBLIC)
        add_library(${target} STATIC ${arg_SOURCES})
        target_compile_options(${target} PRIVATE -w)
        target_compile_definitions(${target} PRIVATE ${arg_OWN_DEFINE})
    else()
        add_library(${target} INTERFACE)
    endif()
    target_include_directories(${target} SYSTEM ${scope} ${arg_INCLUDE} ${made}/include)
    target_compile_definitions(${target} ${scope} ${arg_DEFINE})
    add_library(${name} ALIAS ${target})
endfunction()

# Reading the standard library's headers would be half of the build. web/engine gives these to each layer.
web_library(standard_headers TEXT "// Empty.")
target_precompile_headers(web_standard_headers PRIVATE
    <algorithm> <array> <chrono> <cmath> <condition_variable> <deque> <filesystem> <functional> <map> <memory> <mutex>
    <numeric> <optional> <span> <sstream> <string> <thread> <variant> <vector>)

web_library(Threads::Threads)
web_library(glm::glm)
web_library(nlohmann_json::nlohmann_json)
web_library(hwy::hwy DEFINE HWY_COMPILE_ONLY_STATIC)
web_library(fmt::fmt SOURCES ${sources}/fmtlib/src/format.cc)
web_library(PkgConfig::toml TEXT "#define TOML_IMPLEMENTATION\n#include <toml++/toml.h>" DEFINE TOML_HEADER_ONLY=0)
web_library(PkgConfig::utf8proc SOURCES ${sources}/utf8proc/utf8proc.c INCLUDE ${sources}/utf8proc)

# tinygltf is given the kind of JSON that the ISF host has, so that there is one copy of that code.
web_library(PkgConfig::mesh_readers
    TEXT [[
#include <fstream>
#include <nlohmann/json.hpp>
#include <tiny_obj_loader.h>
#define json ordered_json
#include <tiny_gltf.h>]]
    DEFINE TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE TINYGLTF_NO_FS
    OWN_DEFINE TINYGLTF_IMPLEMENTATION TINYOBJLOADER_IMPLEMENTATION)

set(files muParser muParserBase muParserBytecode muParserCallback muParserError muParserTokenReader)
list(TRANSFORM files REPLACE ".+" ${sources}/muparser/src/\\0.cpp)
web_library(PkgConfig::muparser SOURCES ${files} INCLUDE ${sources}/muparser/include DEFINE MUPARSER_STATIC)

# FreeType, for the formats that `ascii` names. Outlines are drawn unhinted, and found by their code alone.
file(READ ${sources}/freetype/include/freetype/config/ftoption.h options)
set(unused
    USE_LZW ADOBE_GLYPH_LIST MAC_FONTS INCREMENTAL SVG BYTECODE_INTERPRETER SUBPIXEL_HINTING COLOR_LAYERS
    GX_VAR_SUPPORT BDF)
list(JOIN unused | unused)
string(REGEX REPLACE "\n#define +[FT]T_CONFIG_OPTION_(${unused})( [^\n]*)?\n" "\n\n" options "${options}")
file(CONFIGURE OUTPUT ${made}/freetype/freetype/config/ftoption.h CONTENT "${options}" @ONLY)
file(CONFIGURE OUTPUT ${made}/freetype/freetype/config/ftmodule.h CONTENT [[
FT_USE_MODULE(FT_Driver_ClassRec, tt_driver_class)
FT_USE_MODULE(FT_Driver_ClassRec, cff_driver_class)
FT_USE_MODULE(FT_Driver_ClassRec, bdf_driver_class)
FT_USE_MODULE(FT_Driver_ClassRec, pcf_driver_class)
FT_USE_MODULE(FT_Module_Class, psaux_module_class)
FT_USE_MODULE(FT_Module_Class, psnames_module_class)
FT_USE_MODULE(FT_Module_Class, sfnt_module_class)
FT_USE_MODULE(FT_Renderer_Class, ft_smooth_renderer_class)
]])
set(files
    base/ftbase base/ftbitmap base/ftdebug base/ftinit base/ftsystem
    bdf/bdf cff/cff gzip/ftgzip pcf/pcf psaux/psaux psnames/psnames sfnt/sfnt smooth/smooth truetype/truetype)
list(TRANSFORM files REPLACE ".+" ${sources}/freetype/src/\\0.c)
web_library(Freetype::Freetype
    SOURCES ${files} INCLUDE ${made}/freetype ${sources}/freetype/include OWN_DEFINE FT2_BUILD_LIBRARY)
