# Only EGL's headers: the library is opened when a context is first wanted.
find_path(EGL_INCLUDE_DIR EGL/egl.h REQUIRED)
gobo_layer(io_egl SOURCES headless_gl.cpp PUBLIC gobo_gl PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(gobo_io_egl SYSTEM PRIVATE ${EGL_INCLUDE_DIR})
