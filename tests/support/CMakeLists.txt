gobo_layer(test_support
    SOURCES files.cpp frames.cpp system_${GOBO_SYSTEM}.cpp $<$<NOT:$<BOOL:${WIN32}>>:process.cpp>
    PUBLIC gobo_core GTest::gmock rapidcheck)
