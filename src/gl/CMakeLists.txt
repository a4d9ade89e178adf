set(portable_sources
    gl_canvas.cpp gl_context.cpp gl_drawing_program.cpp gl_geometry.cpp gl_multisample.cpp gl_objects.cpp)
if(EMSCRIPTEN)
    gobo_layer(gl SOURCES ${portable_sources} gl_webgl.cpp PUBLIC gobo_core)
    target_include_directories(gobo_gl PUBLIC webgl)
    return()
endif()

# Debian's python3-glad belongs to the system's Python, which need not be the first on the PATH.
function(gobo_has_glad result python)
    execute_process(COMMAND ${python} -c "import glad.generator" RESULT_VARIABLE failed ERROR_QUIET)
    if(failed)
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()
find_program(GOBO_GLAD_PYTHON python3 VALIDATOR gobo_has_glad REQUIRED)

set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
    OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
    COMMAND ${GOBO_GLAD_PYTHON} -m glad --api gl:core=4.3 --extensions=GL_ARB_buffer_storage,GL_ARB_texture_storage
        --reproducible --quiet --out-path ${glad} c
    COMMENT "Generating the OpenGL loader")
add_library(gobo_glad STATIC ${glad}/src/gl.c)
target_include_directories(gobo_glad SYSTEM PUBLIC $<BUILD_INTERFACE:${glad}/include>)

gobo_layer(gl
    SOURCES ${portable_sources} gl_desktop.cpp gl_program.cpp gl_transfer.cpp
    PUBLIC gobo_core gobo_glad)
target_compile_definitions(gobo_gl PRIVATE GOBO_HAS_SHORT_SLEEPS=$<NOT:$<PLATFORM_ID:Windows>>)
gobo_embed(gobo_gl pack.comp recolor.comp unpack.comp)

if(GOBO_TESTS AND NOT WIN32)
    # Never linked. It is compiled so that the warnings and the lint cover it.
    add_library(gobo_gl_webgl OBJECT gl_webgl.cpp)
    target_link_libraries(gobo_gl_webgl PRIVATE gobo_gl)
    gobo_compile(gobo_gl_webgl)
endif()
