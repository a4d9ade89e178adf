find_package(PNG REQUIRED)
pkg_check_modules(picture_libraries REQUIRED IMPORTED_TARGET
    libavif libheif libtiff-4 libturbojpeg libwebpdemux libwebpmux libwebp)
gobo_layer(io_pictures
    SOURCES avif.cpp cmyk_jpeg.cpp heif.cpp pictures.cpp png.cpp tiff_file.cpp tiff_reader.cpp webp_reader.cpp webp_writer.cpp
    PUBLIC gobo_io_metadata
    PRIVATE PkgConfig::picture_libraries PNG::PNG)
