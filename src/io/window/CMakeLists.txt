find_package(glfw3 3.3 REQUIRED)

# The window has a context and a thread of its own, so it keeps its own table of GL's functions.
set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
    OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
    COMMAND ${GOBO_GLAD_PYTHON} -m glad --api gl:core=3.3 --extensions=GL_MESA_framebuffer_flip_y --reproducible --quiet --out-path ${glad} c --mx
    COMMENT "Generating the window's OpenGL loader")
add_library(gobo_window_glad STATIC ${glad}/src/gl.c)
target_include_directories(gobo_window_glad SYSTEM PUBLIC ${glad}/include)

gobo_layer(io_window
    SOURCES desktop_${GOBO_DESKTOP}.cpp picture_view.cpp viewer.cpp window_sink.cpp
    PUBLIC gobo_io_common
    PRIVATE gobo_window_glad glfw)
target_compile_definitions(gobo_io_window PRIVATE GLFW_INCLUDE_NONE)
gobo_embed(gobo_io_window view.vert view.frag)
if(NOT WIN32)
    find_package(X11 REQUIRED)
    target_link_libraries(gobo_io_window PRIVATE gobo_io_system X11::X11)
endif()
