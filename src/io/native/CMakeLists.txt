pkg_check_modules(fontconfig REQUIRED IMPORTED_TARGET fontconfig)
gobo_layer(io_native
    SOURCES checkup.cpp endpoints.cpp inputs.cpp native_host.cpp outputs.cpp
    PUBLIC gobo_engine gobo_io_media gobo_io_pipewire gobo_io_screen gobo_io_text gobo_io_v4l2
    PRIVATE gobo_effects gobo_io_demo gobo_io_egl gobo_io_window PkgConfig::fontconfig)
