gobo_test(pipeline
    SOURCES live_test.cpp offline_test.cpp schedule_test.cpp session_test.cpp
    LINUX control_test.cpp fail_closed_test.cpp
    LINK gobo_pipeline)
