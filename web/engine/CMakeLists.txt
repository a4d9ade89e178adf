set(sources calls.cpp catalogue.cpp display.cpp pictures.cpp points.cpp)
set(io ${PROJECT_SOURCE_DIR}/src/io)
find_package(nlohmann_json REQUIRED)

if(EMSCRIPTEN)
    set(painting ${io}/demo/figures.cpp ${io}/demo/painter.cpp ${io}/demo/scene.cpp)
    add_executable(gobo_web ${sources} ${painting} ${io}/scatter/density_map.cpp)
    gobo_vectorise(${io}/demo/painter.cpp)
    foreach(layer halftone core gl isf mesh effects engine web)
        target_precompile_headers(gobo_${layer} REUSE_FROM web_standard_headers)
    endforeach()
    set_target_properties(gobo_web PROPERTIES OUTPUT_NAME gobo-engine)
    target_link_options(gobo_web PRIVATE
        -Wno-version-check --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sDYNAMIC_EXECUTION=0 -sTEXTDECODER=2
        -sINCOMING_MODULE_JS_API=instantiateWasm
        -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB
        -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sGL_ENABLE_GET_PROC_ADDRESS=0
        -sEXPORTED_FUNCTIONS=_gobo_call,_malloc,_free
        -sEXPORTED_RUNTIME_METHODS=FS,GL,HEAPU8,UTF8ToString,stringToNewUTF8)
elseif(GOBO_TESTS AND NOT WIN32 AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    # Never linked. It is compiled so that the warnings and the lint cover it.
    add_library(gobo_web OBJECT
        ${sources} ${PROJECT_SOURCE_DIR}/src/gl/gl_webgl.cpp ${PROJECT_SOURCE_DIR}/src/effects/kernel/compute_webgl.cpp)
else()
    return()
endif()
target_include_directories(gobo_web PRIVATE ${io}/demo ${io}/port ${io}/scatter)
target_link_libraries(gobo_web PRIVATE gobo_effects gobo_engine gobo_gl gobo_mesh nlohmann_json::nlohmann_json)
target_compile_options(gobo_web PRIVATE ${GOBO_WARNINGS})
