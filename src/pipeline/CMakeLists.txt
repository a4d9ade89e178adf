gobo_layer(pipeline
    SOURCES
        double_buffered_renderer.cpp live_run.cpp live_session.cpp offline_render.cpp output_manager.cpp
        run_options.cpp run_stats.cpp schedule.cpp second_inputs.cpp sink_worker.cpp source_reader.cpp
        source_switcher.cpp stats_meter.cpp
    PUBLIC gobo_control)
