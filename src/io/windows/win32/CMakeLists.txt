add_library(gobo_io_system STATIC win32.cpp)
target_include_directories(gobo_io_system PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gobo_io_system PUBLIC gobo_core ole32 oleaut32 shell32 uuid ws2_32)
gobo_compile(gobo_io_system)
