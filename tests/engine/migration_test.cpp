#include "migration.hpp"

#include <fmt/core.h>

#include "chains.hpp"
#include "checks.hpp"
#include "files.hpp"
#include "preset.hpp"
#include "system.hpp"
#include "version_1_every_parameter_toml.hpp"

namespace gobo::test {
namespace {

std::string naming(const std::string& effect, int version) {
    return fmt::format("version = {}\n[[effect]]\nname = '{}'\n", version, effect);
}

// The first release wrote that file, with each parameter at its default.
TEST(Migration, WhatVersion1LeftUnsetHasTheDefaultOfItsRelease) {
    for (const EffectSpec& then :
         parse_preset(std::string(embedded::version_1_every_parameter_toml), "a.toml")) {
        const EffectSpec preset = parse_preset(naming(then.name, 1), "a.toml").at(0);
        const Json stored =
            Json::array({{{"name", then.name}, {"enabled", true}, {"params", Json::object()}}});
        const EffectSpec state = chain_from_json(upgrade_version_1(stored)).at(0);
        for (const ParamSpec& spec : then.type->params) {
            // With no ramp, match=tone takes the one that was the default.
            if (spec.name == "ramp") continue;
            EXPECT_EQ(preset.value(spec.name), then.value(spec.name)) << then.name << " " << spec.name;
            EXPECT_EQ(state.value(spec.name), then.value(spec.name)) << then.name << " " << spec.name;
        }
        if (std::ranges::count(then.type->params, "autolight", &ParamSpec::name) > 0) {
            EXPECT_EQ(preset.value("autolight"), Value(0.0)) << then.name;
        }
        EXPECT_THAT(params_of(parse_preset(naming(then.name, 2), "a.toml").at(0)), testing::IsEmpty());
    }
}

TEST(Migration, AnUpdateWritesVersion2WithTheOldValues) {
    const std::string old = "# Mine\n" + naming("ascii", 1);
    const std::string updated = update_preset(old, parse_preset(old, "a.toml"), "a.toml").value();
    EXPECT_THAT(updated, testing::StartsWith("# Mine\nversion = 2\n"));
    EXPECT_EQ(params_of(parse_preset(updated, "a.toml").at(0)), params_of(parse_preset(old, "a.toml").at(0)));
}

TEST(Migration, ANameThatHasBecomeBuiltInStillMeansTheUsersShader) {
    const TempDir folder;
    set_environment("GOBO_SHADER_PATH", folder.path().string().c_str());
    EXPECT_REFUSED(parse_preset(naming("glow", 1), "a.toml"), Error, "glow.fs");

    write_file(folder / "Glow.fs", R"(/*{"DESCRIPTION": "Mine"}*/ void main() { gl_FragColor = vec4(1); })");
    const ChainSpec old = parse_preset(naming("glow", 1), "a.toml");
    EXPECT_EQ(old.at(0).type->description, "Mine");
    EXPECT_NE(parse_preset(naming("glow", 2), "a.toml").at(0).type->description, "Mine");
    for (const std::string& saved :
         {format_preset(old, "a.toml"), update_preset(naming("glow", 1), old, "a.toml").value()})
        EXPECT_EQ(parse_preset(saved, "a.toml").at(0).type->description, "Mine") << saved;
    EXPECT_EQ(version_1_effect("glow"), folder / "Glow.fs");
    set_environment("GOBO_SHADER_PATH", nullptr);
}

}  // namespace
}  // namespace gobo::test
