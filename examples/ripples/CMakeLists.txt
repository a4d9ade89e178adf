cmake_minimum_required(VERSION 3.25)
project(Ripples LANGUAGES CXX)

set(GOBO_REPOSITORY "" CACHE STRING "A git URL from which to build Gobo, instead of finding an installed one")
if(GOBO_REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(Gobo GIT_REPOSITORY ${GOBO_REPOSITORY} GIT_TAG main)
    FetchContent_MakeAvailable(Gobo)
else()
    find_package(Gobo 0.1 REQUIRED COMPONENTS engine)
endif()

add_executable(ripples ripples.cpp)
target_link_libraries(ripples PRIVATE Gobo::engine)
