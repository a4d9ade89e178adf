find_package(nlohmann_json REQUIRED)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
gobo_layer(engine
    SOURCES
        basic_host.cpp builtin_presets.cpp chain_edit.cpp chain_json.cpp chain_spec.cpp plan.cpp preset.cpp registry.cpp
        renderer.cpp shader_files.cpp shader_folders_${GOBO_SYSTEM}.cpp
    PUBLIC gobo_core gobo_effects $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
    PRIVATE gobo_convert gobo_gl gobo_isf PkgConfig::toml)

file(GLOB presets CONFIGURE_DEPENDS presets/*.toml)
gobo_embed(gobo_engine ${presets})
