gobo_test(studio
    SOURCES editing_test.cpp midi_test.cpp state_test.cpp studio_test.cpp window_test.cpp
    LINK gobo_studio_model gobo_test_live_support)
target_compile_definitions(test_studio PRIVATE GOBO_STATES_DIR="${CMAKE_CURRENT_SOURCE_DIR}/states")
add_dependencies(test_studio gobo)
