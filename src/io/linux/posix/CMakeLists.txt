add_library(gobo_io_system INTERFACE)
target_include_directories(gobo_io_system INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gobo_io_system INTERFACE gobo_core ${CMAKE_DL_LIBS})
