find_package(nlohmann_json REQUIRED)
pkg_check_modules(rtsp REQUIRED IMPORTED_TARGET gstreamer-rtsp-server-1.0)
pkg_check_modules(rtmidi REQUIRED IMPORTED_TARGET rtmidi)

add_executable(midi_keyboard midi_keyboard.cpp)
target_link_libraries(midi_keyboard PRIVATE PkgConfig::rtmidi)
add_executable(rtsp_camera rtsp_camera.cpp)
target_link_libraries(rtsp_camera PRIVATE PkgConfig::rtsp)

gobo_layer(test_live_support SOURCES on_air.cpp PUBLIC gobo_test_support nlohmann_json::nlohmann_json)
target_include_directories(gobo_test_live_support PUBLIC ../cli)
target_compile_options(gobo_test_live_support PRIVATE -O0)
target_compile_definitions(gobo_test_live_support PUBLIC
    GOBO_PROGRAM="$<TARGET_FILE:gobo>"
    GOBO_AWKWARD_DIR="${PROJECT_BINARY_DIR}/awkward"
    GOBO_PORTAL="${PROJECT_SOURCE_DIR}/tests/support/with-portal.py"
    GOBO_MIDI_KEYBOARD="$<TARGET_FILE:midi_keyboard>"
    GOBO_RTSP_CAMERA="$<TARGET_FILE:rtsp_camera>")

gobo_test(live
    SOURCES
        control_test.cpp desktop_test.cpp file_test.cpp osc_addresses_test.cpp performance_test.cpp pipewire_test.cpp
        shader_test.cpp stream_test.cpp
    LINK gobo_studio_model gobo_test_live_support)
add_dependencies(test_live gobo midi_keyboard rtsp_camera)

# These load kernel modules, so they run in a virtual machine, where a sanitizer would take too long.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    add_executable(test_guest guest_test.cpp)
    target_link_libraries(test_guest PRIVATE gobo_studio_model gobo_test_live_support GTest::gmock_main)
    target_compile_options(test_guest PRIVATE ${GOBO_WARNINGS} -O0)
    add_dependencies(test_guest gobo midi_keyboard)

    set(GOBO_VM_DIR ${PROJECT_BINARY_DIR}/vm CACHE PATH "Where the test kernel is kept")
    set(tools ${PROJECT_SOURCE_DIR}/tests/support)
    add_test(NAME Kernel.Build COMMAND ${tools}/vm-build.sh ${GOBO_VM_DIR})
    set_tests_properties(Kernel.Build PROPERTIES FIXTURES_SETUP kernel LABELS kernel TIMEOUT 900)
    # Debian 13's v4l2loopback is for `ctest -C Distributions`, which scripts/check-release runs.
    set(only_Loopback15 CONFIGURATIONS Distributions)
    set(with_Camera :Sequencer*)
    foreach(part Camera Loopback12 Loopback15)
        add_test(NAME Kernel.${part} ${only_${part}}
            COMMAND ${tools}/vm-run.sh ${GOBO_VM_DIR} $<TARGET_FILE:test_guest> --gtest_filter=${part}*${with_${part}})
        set_tests_properties(Kernel.${part} PROPERTIES FIXTURES_REQUIRED kernel LABELS kernel TIMEOUT 900 COST 100
            FAIL_REGULAR_EXPRESSION "PASSED  \\] 0 tests")
    endforeach()
    # The kernel and its modules come from this machine's mirror, by Debian's names.
    cmake_host_system_information(RESULT distribution QUERY DISTRIB_ID)
    if(NOT distribution STREQUAL "debian")
        set_tests_properties(Kernel.Build Kernel.Camera Kernel.Loopback12 PROPERTIES DISABLED ON)
    endif()
endif()
