pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
gobo_layer(engine
    SOURCES
        basic_host.cpp builtin_presets.cpp chain.cpp engine.cpp plan.cpp preset.cpp reformat.cpp registry.cpp
        shader_files.cpp shader_folders_${GOBO_SYSTEM}.cpp
    PUBLIC gobo_core
    PRIVATE gobo_effects gobo_gl gobo_isf PkgConfig::toml)
gobo_publish(engine gobo_core gobo_effects gobo_gl gobo_glad gobo_isf gobo_mesh)
gobo_vectorise(reformat.cpp)

file(GLOB presets CONFIGURE_DEPENDS presets/*.toml)
gobo_embed(gobo_engine ${presets})
