pkg_check_modules(fontconfig REQUIRED IMPORTED_TARGET fontconfig)
gobo_layer(io_native
    SOURCES endpoints.cpp native_host.cpp
    PUBLIC gobo_engine gobo_io_media gobo_io_text
    PRIVATE gobo_io_demo gobo_io_egl PkgConfig::fontconfig)
