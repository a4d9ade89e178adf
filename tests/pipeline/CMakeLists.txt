gobo_test(pipeline SOURCES pipeline_test.cpp LINK gobo_pipeline)
