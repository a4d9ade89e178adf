gobo_layer(io_native
    SOURCES
        audio_inputs.cpp chain_inputs.cpp diagnostics.cpp effect_checks.cpp endpoints.cpp framed_input.cpp inputs.cpp
        native_host.cpp outputs.cpp screen.cpp expected_${GOBO_SYSTEM}.cpp installed_fonts_${GOBO_SYSTEM}.cpp
    PUBLIC gobo_io_audio gobo_io_context gobo_io_media gobo_io_text
    PRIVATE gobo_gl gobo_io_demo gobo_io_grabber gobo_io_system gobo_io_window)
gobo_embed(gobo_io_native expected_pictures.txt)
if(WIN32)
    find_package(Freetype REQUIRED)
    target_link_libraries(gobo_io_native PRIVATE gobo_io_dshow gobo_io_spout Freetype::Freetype)
else()
    pkg_check_modules(fontconfig REQUIRED IMPORTED_TARGET fontconfig)
    target_link_libraries(gobo_io_native PUBLIC gobo_io_pipewire gobo_io_v4l2 PRIVATE PkgConfig::fontconfig)
endif()
