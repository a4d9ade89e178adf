pkg_check_modules(gio REQUIRED IMPORTED_TARGET gio-unix-2.0)
gobo_layer(io_portal SOURCES screen_cast.cpp PUBLIC gobo_io_common gobo_io_system PRIVATE PkgConfig::gio)
