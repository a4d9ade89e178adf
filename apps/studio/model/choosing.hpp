#pragma once

#include <filesystem>
#include <span>

#include "lineup.hpp"

// Between what users name or type, and lineups.

namespace gobo::studio {

/// Finds the effect and checks its values, or throws. Paths are made absolute, so that the result means the
/// same from any folder. It has a new id.
ChosenEffect choose_effect(EffectRequest request);
Lineup choose_effects(std::span<const EffectRequest> requests);

/// With the same checks, for an effect that has been found.
ChosenEffect choose_effect(std::shared_ptr<const EffectType> type, EffectRequest request);

/// Throws, and changes nothing, if the value is bad. One that equals the default is not kept.
void assign(ChosenEffect& effect, const std::string& parameter, const std::string& text);

std::vector<EffectRequest> requests_of(const Lineup& lineup);

/// What ParamSpec::parse() turns into this value.
std::string text_of(const ParamSpec& spec, const Value& value);

/// A built-in name, or a file.
Lineup load_preset(const std::string& name);
void save_preset(const Lineup& lineup, const std::filesystem::path& path);

std::string absolute_path(const std::string& path);

}  // namespace gobo::studio
