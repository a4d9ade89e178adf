find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(vterm REQUIRED IMPORTED_TARGET vterm)

gobo_test(cli
    SOURCES
        batch_test.cpp dither_test.cpp drivers_test.cpp exports_test.cpp faces_test.cpp grade_test.cpp
        interrupt_test.cpp modulation_test.cpp person_test.cpp pictures_test.cpp range_test.cpp run_test.cpp safety_test.cpp scatter_test.cpp
        second_inputs_test.cpp skin_test.cpp usage_test.cpp
    LINK gobo_test_tone gobo_vision hwy::hwy nlohmann_json::nlohmann_json PkgConfig::vterm)
target_compile_definitions(test_cli PRIVATE
    GOBO_PROGRAM="$<TARGET_FILE:gobo>"
    GOBO_AWKWARD_DIR="${PROJECT_BINARY_DIR}/awkward"
    GOBO_PICTURE_MAKER="${PROJECT_SOURCE_DIR}/tests/support/make-pictures.py"
    GOBO_ONNX_PEER="${PROJECT_SOURCE_DIR}/tests/support/onnx_peer.py"
    GOBO_PERSON_MODEL="$<TARGET_PROPERTY:gobo_vision,GOBO_MODEL>"
    GOBO_DOCS_DIR="${PROJECT_SOURCE_DIR}/docs")
add_dependencies(test_cli gobo awkward_files)
