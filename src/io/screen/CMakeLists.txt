pkg_check_modules(xcb REQUIRED IMPORTED_TARGET xcb xcb-randr xcb-shm xcb-xfixes)
gobo_layer(io_screen
    SOURCES screen_x11.cpp
    PUBLIC gobo_io_port
    PRIVATE gobo_io_media gobo_io_posix PkgConfig::xcb)
