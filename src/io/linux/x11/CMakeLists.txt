pkg_check_modules(xcb REQUIRED IMPORTED_TARGET xcb xcb-randr xcb-shm xcb-xfixes)
gobo_layer(io_grabber SOURCES grabber_x11.cpp PUBLIC gobo_io_common PRIVATE gobo_io_system PkgConfig::xcb)
