set(GOBO_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Wno-missing-field-initializers)

# gobo_compile(TARGET) sets the warnings. A unity build leaves out the platform files, whose headers have macros
# with common words for names.
function(gobo_compile target)
    target_compile_options(${target} PRIVATE ${GOBO_WARNINGS})
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "_(egl|windows|x11)\\.cpp$")
    set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# gobo_layer(NAME SOURCES ... [PUBLIC ...] [PRIVATE ...]) makes the library gobo_NAME. Its folder is
# its whole include path, so only a target that links it can include its headers.
function(gobo_layer name)
    cmake_parse_arguments(arg "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
    add_library(gobo_${name} STATIC ${arg_SOURCES})
    target_include_directories(gobo_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
    target_link_libraries(gobo_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    gobo_compile(gobo_${name})
endfunction()

# gobo_publish(NAME TOP LIBRARY...) makes Gobo::NAME. It links TOP, and of the headers it shows only the public ones.
# That library, and the others named, which it needs, can then go into a shared library such as a game's plug-in.
function(gobo_publish name top)
    add_library(gobo_public_${name} INTERFACE)
    add_library(Gobo::${name} ALIAS gobo_public_${name})
    target_link_libraries(gobo_public_${name} INTERFACE $<LINK_ONLY:${top}>)
    target_include_directories(gobo_public_${name} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_compile_features(gobo_public_${name} INTERFACE cxx_std_20)
    set_target_properties(gobo_public_${name} PROPERTIES EXPORT_NAME ${name} GOBO_PARTS "${top};${ARGN}")
    if(UNIX AND NOT EMSCRIPTEN)
        foreach(part IN ITEMS ${top} ${ARGN})
            set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON)
            target_compile_options(${part} PRIVATE -fno-semantic-interposition)
        endforeach()
    endif()
endfunction()

# gobo_shared_object(TARGET PATTERN...) puts the C API and the engine into a shared library or plug-in, which then
# exports only the functions that match.
function(gobo_shared_object target)
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
    file(CONFIGURE OUTPUT ${script} CONTENT "{ global: ${ARGN}; local: *; };\n")
    target_link_libraries(${target} PRIVATE gobo_c_api)
    if(WIN32)
        target_link_libraries(${target} PRIVATE gobo_utf8_paths)
    endif()
    # A graphics driver keeps threads, which must outlive a host's dlclose().
    target_link_options(${target} PRIVATE "LINKER:--version-script=${script}" LINKER:--gc-sections
        $<IF:$<BOOL:${WIN32}>,LINKER:--export-all-symbols,LINKER:-znodelete>)
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${script} LINKER_LANGUAGE CXX)
endfunction()

# gobo_embed(TARGET FILE...) turns each text file a.b into the header a_b.hpp, which holds the text
# as gobo::embedded::a_b.
function(gobo_embed target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
    foreach(file IN LISTS ARGN)
        cmake_path(GET file FILENAME name)
        string(MAKE_C_IDENTIFIER ${name} name)
        file(READ ${file} text)
        file(CONFIGURE OUTPUT ${folder}/${name}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace gobo::embedded {
inline constexpr std::string_view @name@ = R"gobo(@text@)gobo";
}
]])
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

# gobo_vectorise(FILE...) is for sources with plain loops that are written for the compiler to unroll and
# vectorise. Sanitizers would only make that slow to compile.
function(gobo_vectorise)
    set_source_files_properties(${ARGN} PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
    if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
        set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)
    endif()
endfunction()

# gobo_exact_floats(FILE...) keeps the compiler from fusing a multiply with an add, so that every SIMD target, and
# the web, gives the same bytes.
function(gobo_exact_floats)
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=off)
endfunction()
