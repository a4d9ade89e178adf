gobo_test(pipeline
    SOURCES control_test.cpp live_test.cpp pipeline_test.cpp schedule_test.cpp switcher_test.cpp
    LINK gobo_pipeline)
