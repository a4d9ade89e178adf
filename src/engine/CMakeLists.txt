pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
gobo_layer(engine
    SOURCES basic_host.cpp builtin_presets.cpp chain.cpp engine.cpp plan.cpp preset.cpp registry.cpp
    PUBLIC gobo_core
    PRIVATE gobo_effects gobo_gl PkgConfig::toml)
add_library(Gobo::engine ALIAS gobo_engine)
gobo_vectorise(chain.cpp)

file(GLOB presets CONFIGURE_DEPENDS presets/*.toml)
gobo_embed(gobo_engine ${presets})
