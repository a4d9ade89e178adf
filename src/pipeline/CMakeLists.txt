gobo_layer(pipeline SOURCES pipeline.cpp run_stats.cpp PUBLIC gobo_engine gobo_io_port)
