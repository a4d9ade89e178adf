gobo_test(pipeline
    SOURCES live_test.cpp pipeline_test.cpp schedule_test.cpp switcher_test.cpp
    LINUX control_test.cpp
    LINK gobo_pipeline)
