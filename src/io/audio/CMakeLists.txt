pkg_check_modules(rtmidi REQUIRED IMPORTED_TARGET rtmidi)

gobo_layer(io_audio
    SOURCES audio_devices_${GOBO_SYSTEM}.cpp midi_api_${GOBO_SYSTEM}.cpp midi_input.cpp
        midi_port_watcher_${GOBO_SYSTEM}.cpp
    PUBLIC gobo_io_common
    PRIVATE gobo_io_system PkgConfig::rtmidi)
if(NOT WIN32)
    pkg_check_modules(pulse REQUIRED IMPORTED_TARGET libpulse)
    target_link_libraries(gobo_io_audio PRIVATE PkgConfig::pulse asound)
endif()
