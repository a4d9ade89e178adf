find_package(PNG REQUIRED)
pkg_check_modules(metadata_readers REQUIRED IMPORTED_TARGET lcms2 libexif libjpeg)
gobo_layer(io_metadata
    SOURCES picture_metadata.cpp srgb_converter.cpp
    PUBLIC gobo_core
    PRIVATE PkgConfig::metadata_readers PNG::PNG)
