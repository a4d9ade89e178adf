find_package(PNG REQUIRED)
pkg_check_modules(picture_readers REQUIRED IMPORTED_TARGET libturbojpeg libexif)
gobo_layer(api SOURCES engine.cpp picture_decoder.cpp PRIVATE gobo_convert gobo_io_context PkgConfig::picture_readers PNG::PNG)
gobo_publish(engine
    gobo_api gobo_convert gobo_core gobo_effects gobo_engine gobo_gl gobo_glad gobo_io_context gobo_isf gobo_mesh)
