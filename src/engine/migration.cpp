#include "migration.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "fail.hpp"
#include "shader_files.hpp"

namespace gobo {

decltype(EffectRequest::params) version_1_defaults(const std::string& effect) {
    static const std::map<std::string, decltype(EffectRequest::params)> defaults{
        {"ascii", {{"match", "tone"}, {"fill", "0"}, {"autolight", "0"}}},
        {"edges", {{"threshold", "0.0045"}, {"autolight", "0"}}},
        {"gameboy",
         {{"tile", "8"},
          {"darkest", "161e57"},
          {"dark", "4e6d5a"},
          {"light", "6a9532"},
          {"lightest", "73a12b"},
          {"grid", "78a833"},
          {"dither", "false"},
          {"contrast", "1"},
          {"autolight", "0"}}},
        {"litebrite", {{"rows", "60"}, {"rim", "0.6"}, {"autolight", "0"}}},
        {"normalmap", {{"mode", "normal"}, {"canvas", "ffc814"}, {"autolight", "0"}}},
        {"sobel", {{"autolight", "0"}}},
        {"toon", {{"autolight", "0"}}}};
    const auto found = defaults.find(effect);
    return found != defaults.end() ? found->second : decltype(EffectRequest::params)();
}

std::string version_1_effect(const std::string& name) {
    constexpr std::array built_in_then{"adjust",    "ascii",  "blur",    "dither", "edges",     "flag",
                                       "gameboy",   "horror", "invert",  "lens",   "litebrite", "mirror",
                                       "normalmap", "ripple", "shatter", "skin",   "sobel",     "toon"};
    if (std::ranges::count(built_in_then, name) > 0 ||
        std::ranges::count(builtin_effects(), name, &EffectType::name) == 0)
        return name;
    // While it is not installed, this still finds no built-in effect, and finds the shader once it is.
    return find_installed_shader(name).value_or(name + ".fs");
}

Json upgrade_version_1(Json chain) {
    for (Json& effect : chain) {
        const auto name = effect.at("name").get<std::string>();
        effect["name"] = version_1_effect(name);
        // One that cannot be read today may be a generator.
        bool may_lie_over = true;
        error_from([&] { may_lie_over = find_effect(effect["name"])->lies_over_input; });
        if (may_lie_over) effect["params"].emplace("layer.blend", "replace");
        for (const auto& [param, text] : version_1_defaults(name)) effect["params"].emplace(param, text);
    }
    return chain;
}

}  // namespace gobo
