find_package(nlohmann_json REQUIRED)

gobo_test(isf
    SOURCES dialect_test.cpp fault_test.cpp host_test.cpp input_test.cpp
    LINK gobo_engine gobo_isf gobo_gl gobo_io_context nlohmann_json::nlohmann_json)
