#pragma once

#include <string_view>

#include "builtin_effects.hpp"
#include "layer_settings.hpp"

namespace gobo {

/// A built-in effect, or else a shader, by its path or by its name in the shader folders. For a name that is
/// none of these, it throws a UsageError with the nearest.
std::shared_ptr<const EffectType> find_effect(const std::string& name);

/// An effect's parameters are its type's, and then those of its layer. One of those whose name the type has
/// too is named with the prefix.
std::size_t param_count(const EffectType& type);
const ParamSpec& param_at(const EffectType& type, std::size_t index);

/// Throws a UsageError with the nearest name.
std::size_t find_param(const EffectType& type, std::string_view name);

}  // namespace gobo
