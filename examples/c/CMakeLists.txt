cmake_minimum_required(VERSION 3.25)
project(gradient C)

find_package(Gobo 0.1 REQUIRED COMPONENTS gobo)
add_executable(gradient gradient.c)
target_link_libraries(gradient PRIVATE Gobo::gobo)
