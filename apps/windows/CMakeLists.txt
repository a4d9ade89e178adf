# Unicode paths, for each program, test and DLL.
add_library(gobo_utf8_paths OBJECT utf8_paths.cpp)
set(do_in _ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
target_compile_definitions(gobo_utf8_paths PRIVATE GOBO_DO_IN="${do_in}")
target_link_options(gobo_utf8_paths INTERFACE -Wl,--wrap=${do_in})

# Those, the manifest and the icon, for each program and test.
configure_file(gobo.rc.in gobo.rc @ONLY)
add_library(gobo_resources OBJECT ${CMAKE_CURRENT_BINARY_DIR}/gobo.rc)
target_link_libraries(gobo_resources INTERFACE gobo_utf8_paths)
target_sources(gobo_resources INTERFACE $<TARGET_OBJECTS:gobo_utf8_paths>)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/gobo.rc PROPERTIES
    OBJECT_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/gobo.manifest;${CMAKE_CURRENT_SOURCE_DIR}/gobo.ico")

add_executable(studio_launcher WIN32 studio_launcher.cpp)
set_target_properties(studio_launcher PROPERTIES OUTPUT_NAME "Gobo Studio")
target_link_libraries(studio_launcher PRIVATE gobo_io_system gobo_resources -municode)
gobo_compile(studio_launcher)

target_link_libraries(gobo PRIVATE gobo_io_system gobo_resources winmm)
target_compile_definitions(gobo PRIVATE GOBO_STUDIO_PROGRAM="$<TARGET_FILE_NAME:studio_launcher>")
