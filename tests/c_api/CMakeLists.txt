# On Windows it is the DLL that is tested. On Linux, tests/install does that.
if(WIN32)
    gobo_test(c_api SOURCES c_api_test.cpp LINK gobo_io_context gobo_gl gobo_shared)
else()
    gobo_test(c_api SOURCES c_api_test.cpp LINK gobo_io_context gobo_gl gobo_c_api)
endif()
target_include_directories(test_c_api PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
