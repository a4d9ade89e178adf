gobo_layer(test_support
    SOURCES files.cpp frames.cpp process.cpp
    PUBLIC gobo_core GTest::gmock rapidcheck)
