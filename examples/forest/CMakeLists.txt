cmake_minimum_required(VERSION 3.25)
project(Forest LANGUAGES CXX)

set(GOBO_ENGINE OFF CACHE BOOL "Gobo's halftone library alone, which needs only Highway")
add_subdirectory(../.. gobo)

add_executable(forest forest.cpp)
target_link_libraries(forest PRIVATE Gobo::halftone)
