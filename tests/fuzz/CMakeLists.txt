gobo_layer(test_fuzz_targets
    SOURCES targets.cpp ${PROJECT_SOURCE_DIR}/apps/cli/option_values.cpp
    PUBLIC gobo_core
    PRIVATE gobo_control gobo_isf gobo_mesh)
target_include_directories(gobo_test_fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/apps/cli)

gobo_test(fuzz SOURCES replay_test.cpp LINK gobo_test_fuzz_targets)
target_compile_definitions(test_fuzz PRIVATE GOBO_FUZZ_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/inputs")

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(fuzzer fuzzer.cpp)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
    # Never linked. It is compiled so that the warnings and the lint cover it.
    add_library(fuzzer OBJECT fuzzer.cpp)
endif()
target_link_libraries(fuzzer PRIVATE gobo_test_fuzz_targets)
gobo_compile(fuzzer)
