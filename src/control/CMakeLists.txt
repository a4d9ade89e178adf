pkg_check_modules(lo REQUIRED IMPORTED_TARGET liblo)
gobo_layer(control
    SOURCES
        chain_control.cpp osc_commands.cpp osc_packet.cpp osc_server.cpp preset_merge.cpp shader_watcher.cpp
        udp_socket.cpp write_monitor_${GOBO_SYSTEM}.cpp
    PUBLIC gobo_engine gobo_io_common
    PRIVATE gobo_io_system PkgConfig::lo)
