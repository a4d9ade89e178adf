#include "preset_keys.hpp"

#include <algorithm>

#include "chain_json.hpp"
#include "preset.hpp"

namespace gobo::studio {

ChainSpec PresetKey::load() const {
    return preset.empty() ? chain_from_json(Json::parse(effects)) : load_preset(preset);
}

PresetKeys default_keys() {
    PresetKeys keys;
    // The last two are left for the user's own.
    for (std::size_t i = 0; i + 2 < keys.size(); ++i)
        keys.at(i) = {builtin_presets()[i].name, builtin_presets()[i].name};
    return keys;
}

PresetKey key_for(const ChainSpec& chain) {
    PresetKey key{.effects = json_text(chain_to_json(chain))};
    for (const EffectSpec& effect : chain) {
        if (effect.enabled) key.label.append(key.label.empty() ? "" : " + ").append(effect.type->name);
    }
    if (key.label.empty()) key.label = "no effect";
    return key;
}

std::optional<std::size_t> give_key(PresetKeys& keys, const std::string& preset) {
    auto* key = std::ranges::find(keys, preset, &PresetKey::preset);
    if (key == keys.end()) key = std::ranges::find(keys, "", &PresetKey::label);
    if (key == keys.end()) {
        const auto builtin = std::find_if(keys.rbegin(), keys.rend(), [](const PresetKey& held) {
            return std::ranges::count(builtin_presets(), held.preset, &BuiltinPreset::name) > 0;
        });
        if (builtin == keys.rend()) return std::nullopt;
        key = &*builtin;
    }
    *key = {std::filesystem::path(preset).stem().string(), preset};
    return key - keys.begin();
}

}  // namespace gobo::studio
