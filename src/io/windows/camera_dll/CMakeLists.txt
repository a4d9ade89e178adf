# Gobo Camera runs inside other programs, so it has no exceptions and needs only Windows' own libraries.
set(shared_sources channel.cpp one_pin.cpp)
set(sources camera_filter.cpp camera_server.cpp media_types.cpp standby_screen.cpp streaming_thread.cpp ${shared_sources})
# COM's interfaces have no destructors.
set(com_warnings -Wno-non-virtual-dtor)
set(options ${com_warnings} -Os -fno-exceptions -fno-rtti -fno-threadsafe-statics -ffunction-sections)
set(linking -static -s -Wl,--gc-sections,--kill-at,--no-insert-timestamp)
set(libraries ole32 strmiids uuid)
set(owners ${PROJECT_SOURCE_DIR}/src/io/windows/win32)

# What Gobo's own side needs too.
gobo_layer(io_camera_dll SOURCES ${shared_sources} PUBLIC gobo_io_system strmiids)
target_compile_options(gobo_io_camera_dll PUBLIC ${com_warnings})

add_library(gobo_camera_64 MODULE ${sources})
set_target_properties(gobo_camera_64 PROPERTIES
    PREFIX "" OUTPUT_NAME gobo-camera-64 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_sources(gobo_camera_64 PRIVATE camera.def)
target_include_directories(gobo_camera_64 PRIVATE ${owners})
target_compile_options(gobo_camera_64 PRIVATE ${GOBO_WARNINGS} ${options})
target_link_libraries(gobo_camera_64 PRIVATE ${linking} ${libraries})

# A build has one compiler, so the other is called by hand.
find_program(GOBO_CXX_32 i686-w64-mingw32-g++-win32 REQUIRED)
set(library ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gobo-camera-32.dll)
file(GLOB headers *.hpp)
list(TRANSFORM GOBO_WINDOWS_MACROS PREPEND -D OUTPUT_VARIABLE macros)
list(TRANSFORM libraries PREPEND -l)
list(TRANSFORM sources REPLACE ".+" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\0\"\n" OUTPUT_VARIABLE lines)
string(JOIN "" lines ${lines})
file(CONFIGURE OUTPUT camera_32.cxx CONTENT "${lines}")
add_custom_command(OUTPUT ${library}
    COMMAND ${GOBO_CXX_32} -std=c++20 ${GOBO_WARNINGS} ${options} ${macros} -I${owners} -shared -o ${library}
        camera_32.cxx ${CMAKE_CURRENT_SOURCE_DIR}/camera.def ${linking} -Wl,--enable-stdcall-fixup ${libraries}
    DEPENDS ${sources} ${headers} ${owners}/owners.hpp camera.def
    COMMENT "Building Gobo Camera in 32 bits"
    VERBATIM)
add_custom_target(gobo_camera ALL DEPENDS ${library} gobo_camera_64)
