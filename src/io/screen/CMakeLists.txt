gobo_layer(io_screen
    SOURCES screen.cpp grabber_${GOBO_DESKTOP}.cpp
    PUBLIC gobo_io_port
    PRIVATE gobo_io_media gobo_io_system)
if(NOT WIN32)
    pkg_check_modules(xcb REQUIRED IMPORTED_TARGET xcb xcb-randr xcb-shm xcb-xfixes)
    target_link_libraries(gobo_io_screen PRIVATE PkgConfig::xcb)
endif()
