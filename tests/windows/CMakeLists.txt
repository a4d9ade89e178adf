# Wine has no shared texture handles. A program gets them from this, when it lies in the same folder.
add_library(shared_handles MODULE shared_handles.cpp gl_interop.cpp)
set_target_properties(shared_handles PROPERTIES
    PREFIX "" OUTPUT_NAME d3d11 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/double UNITY_BUILD OFF)
target_link_libraries(shared_handles PRIVATE dxguid opengl32 -static)
target_compile_options(shared_handles PRIVATE ${GOBO_WARNINGS})

gobo_test(windows
    SOURCES camera_test.cpp filter_test.cpp spout_test.cpp system_test.cpp
    LINK gobo_studio_model gobo_io_dshow gobo_io_spout d3d11)
set_target_properties(test_windows PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/double)
add_dependencies(test_windows shared_handles)
# Wine has one list of senders and one Gobo Camera.
set_tests_properties(windows PROPERTIES RESOURCE_LOCK devices)

add_test(NAME zip COMMAND ${PROJECT_SOURCE_DIR}/build/release/bin/test_wine)
set_tests_properties(zip PROPERTIES RESOURCE_LOCK devices TIMEOUT 1500 COST 1000)
