if(WIN32)
    gobo_layer(io_context SOURCES gl_host.cpp headless_gl_windows.cpp PUBLIC gobo_engine PRIVATE gobo_gl gobo_io_system opengl32)
    return()
endif()

# Only EGL's headers: the library is opened when a context is first wanted.
find_path(EGL_INCLUDE_DIR EGL/egl.h REQUIRED)
gobo_layer(io_context SOURCES gl_host.cpp headless_gl_egl.cpp PUBLIC gobo_engine PRIVATE gobo_gl ${CMAKE_DL_LIBS})
target_include_directories(gobo_io_context SYSTEM PRIVATE ${EGL_INCLUDE_DIR})
