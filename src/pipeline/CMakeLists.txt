pkg_check_modules(lo REQUIRED IMPORTED_TARGET liblo)
gobo_layer(pipeline
    SOURCES
        intake.cpp live_outlet.cpp live_pipeline.cpp pipeline.cpp routing.cpp run_stats.cpp schedule.cpp
        decks.cpp feeds.cpp gauge.cpp lineup.cpp switcher.cpp tuner.cpp
        osc_commands.cpp osc_packet.cpp osc_server.cpp preset_watcher.cpp shader_watcher.cpp udp_socket.cpp
    PUBLIC gobo_engine gobo_io_port
    PRIVATE gobo_io_system PkgConfig::lo)
