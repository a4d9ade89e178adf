# A Linux program, which scripts/test-windows runs against the Windows zip.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    return()
endif()
add_executable(test_wine devices_test.cpp files_test.cpp windows_test.cpp)
target_link_libraries(test_wine PRIVATE gobo_test_live_support GTest::gmock_main)
target_compile_options(test_wine PRIVATE ${GOBO_WARNINGS} -O0)
target_compile_definitions(test_wine PRIVATE
    GOBO_PICTURE_MAKER="${PROJECT_SOURCE_DIR}/tests/support/make-pictures.py"
    GOBO_WITH_PIPEWIRE="${PROJECT_SOURCE_DIR}/tests/support/with-pipewire.sh")
add_dependencies(test_wine gobo awkward_files)
