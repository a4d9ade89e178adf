# The manifest and the icon, for each program and test.
configure_file(gobo.rc.in gobo.rc @ONLY)
add_library(gobo_resources OBJECT ${CMAKE_CURRENT_BINARY_DIR}/gobo.rc)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/gobo.rc PROPERTIES
    OBJECT_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/gobo.manifest;${CMAKE_CURRENT_SOURCE_DIR}/gobo.ico")

add_executable(studio_launcher WIN32 studio_launcher.cpp)
set_target_properties(studio_launcher PROPERTIES OUTPUT_NAME "Gobo Studio")
target_link_libraries(studio_launcher PRIVATE gobo_io_system gobo_resources -municode)
gobo_compile(studio_launcher)

target_link_libraries(gobo PRIVATE gobo_io_system gobo_resources winmm)
target_compile_definitions(gobo PRIVATE GOBO_STUDIO_PROGRAM="$<TARGET_FILE_NAME:studio_launcher>")
