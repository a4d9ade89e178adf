find_package(nlohmann_json REQUIRED)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)

# The built-in presets, in order. The first seven have keys in a new studio.
foreach(name IN ITEMS matrix amber typewriter incognito sketch neon handheld arcade comic
        camcorder newsprint synthwave macintosh terminal pale soft-room paper-room hologram pulse shockwave breathe)
    file(READ presets/${name}.toml text)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS presets/${name}.toml)
    string(APPEND presets "{\"${name}\", R\"gobo(${text})gobo\"},\n")
endforeach()
configure_file(builtin_presets.cpp.in builtin_presets.cpp @ONLY)

gobo_layer(engine
    SOURCES
        basic_host.cpp chain_edit.cpp chain_json.cpp chain_spec.cpp controllers.cpp crossfade.cpp frame_clock.cpp
        migration.cpp pinned.cpp plan.cpp preset.cpp preset_writer.cpp registry.cpp renderer.cpp shader_files.cpp
        shader_folders_${GOBO_SYSTEM}.cpp tempo.cpp ${CMAKE_CURRENT_BINARY_DIR}/builtin_presets.cpp
    PUBLIC gobo_audio gobo_layers $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
    PRIVATE gobo_convert gobo_gl gobo_isf PkgConfig::toml)
