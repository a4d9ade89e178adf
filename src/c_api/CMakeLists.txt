# The C API. libgobo and each plug-in take in all of it, so that each is one file.
add_library(gobo_c_api OBJECT caller_image.cpp chain.cpp library.cpp renderer.cpp)
target_link_libraries(gobo_c_api PRIVATE gobo_api gobo_convert gobo_io_context)
target_include_directories(gobo_c_api INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(gobo_c_api PRIVATE GOBO_VERSION="${PROJECT_VERSION}")
set_target_properties(gobo_c_api PROPERTIES POSITION_INDEPENDENT_CODE ON)
gobo_compile(gobo_c_api)

add_library(gobo_shared SHARED)
add_library(Gobo::gobo ALIAS gobo_shared)
gobo_shared_object(gobo_shared "gobo_*")
target_include_directories(gobo_shared INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# The API only grows, so the 1 stays.
set_target_properties(gobo_shared PROPERTIES
    OUTPUT_NAME gobo EXPORT_NAME gobo SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

file(RELATIVE_PATH include_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(gobo.pc.in ${PROJECT_BINARY_DIR}/gobo.pc @ONLY)
