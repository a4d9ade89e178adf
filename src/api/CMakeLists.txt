find_package(PNG REQUIRED)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg)
gobo_layer(api
    SOURCES embedded_renderer.cpp engine.cpp picture_decoder.cpp
    PRIVATE gobo_convert gobo_io_context gobo_io_metadata PkgConfig::turbojpeg PNG::PNG)
gobo_publish(engine
    gobo_api gobo_audio gobo_convert gobo_core gobo_effects gobo_engine gobo_gl gobo_glad gobo_io_context
    gobo_io_metadata gobo_isf gobo_layers gobo_mesh gobo_vision)
