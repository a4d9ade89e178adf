pkg_check_modules(vterm REQUIRED IMPORTED_TARGET vterm)
gobo_test(io_text
    SOURCES file_test.cpp term_life_test.cpp term_picture_test.cpp
    LINK gobo_io_text PkgConfig::vterm)
