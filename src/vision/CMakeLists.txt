find_package(hwy REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/PersonModel.cmake)

set(vectorised edge_refiner.cpp mask_stabilizer.cpp network_simd.cpp person_finder.cpp)
gobo_layer(vision
    SOURCES ${vectorised} builtin_model.cpp follower.cpp framer.cpp islands.cpp network.cpp
    PUBLIC gobo_convert
    PRIVATE hwy::hwy)
gobo_vectorise(${vectorised})
set_target_properties(gobo_vision PROPERTIES GOBO_MODEL "${person_model}")

if(person_model)
    # A page fetches the .bin when it first needs it. Every other program has the model built in.
    set(binary ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gobo-person.bin)
    add_custom_command(
        OUTPUT ${binary} model.inc
        COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
        COMMAND ${GOBO_FLATBUFFERS_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/convert_model.py ${person_model} ${binary} model.inc
        DEPENDS convert_model.py tflite.py
        COMMENT "Converting the person model")
    target_sources(gobo_vision PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/model.inc)
    if(NOT EMSCRIPTEN)
        target_include_directories(gobo_vision SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
        set_source_files_properties(builtin_model.cpp PROPERTIES COMPILE_DEFINITIONS GOBO_HAS_MODEL)
    endif()
endif()
