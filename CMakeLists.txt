cmake_minimum_required(VERSION 3.25)
project(Gobo VERSION 0.1.0 DESCRIPTION "Real-time video effects engine" LANGUAGES C CXX)

option(GOBO_ENGINE "Build more than the halftone library" ON)
option(GOBO_MEDIA "Build the gobo program and everything else that needs FFmpeg" ON)
option(GOBO_TESTS "Build the tests" OFF)
option(GOBO_BENCH "Build the benchmarks; needs GOBO_TESTS" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Layer.cmake)
if(EMSCRIPTEN)
    include(cmake/WebLibraries.cmake)
endif()
add_subdirectory(src/halftone)
if(NOT GOBO_ENGINE)
    return()
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

# In layer order: each may link only those before it.
set(folders src/core src/gl src/isf src/mesh src/effects src/engine web/engine)
if(NOT EMSCRIPTEN)
    list(APPEND folders src/io/port src/io/egl)
endif()
if(GOBO_MEDIA)
    list(APPEND folders
        src/io/posix src/io/demo src/io/text src/io/media src/io/v4l2 src/io/pipewire src/io/screen src/io/window
        src/io/scatter src/io/native src/pipeline apps/studio apps/cli)
endif()
foreach(folder IN LISTS folders)
    add_subdirectory(${folder})
endforeach()

if(GOBO_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(GOBO_BENCH)
    add_subdirectory(bench)
endif()
