find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# gobo_test(NAME SOURCES ... [LINUX SOURCE...] LINK ...) makes the program test_NAME, whose tests are labelled NAME.
function(gobo_test name)
    cmake_parse_arguments(arg "" "" "SOURCES;LINUX;LINK" ${ARGN})
    add_executable(test_${name} ${arg_SOURCES})
    target_link_libraries(test_${name} PRIVATE ${arg_LINK} gobo_test_support GTest::gmock_main)
    # Test code costs far more to optimise than to run.
    target_compile_options(test_${name} PRIVATE ${GOBO_WARNINGS} -O0)
    if(WIN32)
        # Wine is slow to start a program, so each runs once, for all its tests.
        target_link_libraries(test_${name} PRIVATE gobo_resources)
        add_test(NAME ${name} COMMAND wine $<TARGET_FILE:test_${name}> --gtest_brief=1)
        set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT RC_PARAMS=seed=1)
        return()
    endif()
    target_sources(test_${name} PRIVATE ${arg_LINUX})
    gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
        PROPERTIES LABELS ${name} TIMEOUT 300 ENVIRONMENT RC_PARAMS=seed=1 ENVIRONMENT_MODIFICATION DISPLAY=unset:)
endfunction()

set(folders support halftone core gl isf mesh effects engine c_api io/common)
if(WIN32)
    list(APPEND folders io/demo pipeline windows plugins)
elseif(GOBO_MEDIA)
    list(APPEND folders io/demo io/text io/media io/v4l2 pipeline fuzz cli install live plugins studio wine)
endif()
foreach(folder IN LISTS folders)
    add_subdirectory(${folder})
endforeach()
