# The installed tree, as a user meets it. A sanitized library could not be linked by a plain program.
if(NOT GOBO_INSTALL OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    return()
endif()

gobo_test(install
    SOURCES c_api_test.cpp completion_test.cpp manual_test.cpp parallel_test.cpp tree_test.cpp)
target_compile_definitions(test_install PRIVATE
    GOBO_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    GOBO_BUILD_DIR="${PROJECT_BINARY_DIR}"
    GOBO_COMPILER="${CMAKE_CXX_COMPILER}"
    GOBO_LAUNCHER="${CMAKE_CXX_COMPILER_LAUNCHER}")
add_dependencies(test_install man_page gobo_shared gobo_obs gobo_frei0r)

add_test(NAME Limits.AreRefusedWithinAGigabyte COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/limits.sh $<TARGET_FILE:gobo>)
set_tests_properties(Limits.AreRefusedWithinAGigabyte PROPERTIES LABELS install TIMEOUT 300)

# The examples are compiled here too, for the warnings and the lint.
add_library(public_users OBJECT released_api.cpp ../../examples/forest/forest.cpp ../../examples/ripples/ripples.cpp)
target_link_libraries(public_users PRIVATE Gobo::engine Gobo::halftone)
target_compile_options(public_users PRIVATE ${GOBO_WARNINGS} -O0)
set_target_properties(public_users PROPERTIES UNITY_BUILD OFF)
