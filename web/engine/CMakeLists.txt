set(sources calls.cpp web_host.cpp pictures.cpp points.cpp)

if(EMSCRIPTEN)
    add_executable(gobo_web ${sources})
    foreach(layer halftone core convert audio vision gl isf mesh effects layers engine demo_scene web)
        target_precompile_headers(gobo_${layer} REUSE_FROM web_standard_headers)
    endforeach()
    set_target_properties(gobo_web PROPERTIES OUTPUT_NAME gobo-engine)
    target_link_options(gobo_web PRIVATE
        -Wno-version-check --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sDYNAMIC_EXECUTION=0 -sTEXTDECODER=2
        -sINCOMING_MODULE_JS_API=instantiateWasm
        -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB
        -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sGL_ENABLE_GET_PROC_ADDRESS=0
        -sEXPORTED_FUNCTIONS=_gobo_call,_malloc,_free
        -sEXPORTED_RUNTIME_METHODS=FS,GL,HEAPU8,UTF8ToString,stringToNewUTF8)
elseif(GOBO_TESTS AND NOT WIN32 AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    # Never linked. It is compiled so that the warnings and the lint cover it.
    add_library(gobo_web OBJECT ${sources})
else()
    return()
endif()
target_link_libraries(gobo_web PRIVATE gobo_convert gobo_demo_scene gobo_engine gobo_gl gobo_mesh)
target_compile_options(gobo_web PRIVATE ${GOBO_WARNINGS})
