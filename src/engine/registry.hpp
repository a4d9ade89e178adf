#pragma once

#include <span>
#include <string_view>

#include "effect.hpp"

namespace gobo {

using Registry = std::span<const EffectType>;

/// In the order in which they are listed.
Registry builtin_effects();

/// An effect of the registry, which must outlive the result; or else a shader, by its path or by its name
/// in the shader folders. For a name that is none of these, it throws a UsageError with the nearest.
std::shared_ptr<const EffectType> find_effect(Registry registry, const std::string& name);

/// Throws a UsageError with the nearest name.
std::size_t find_param(const EffectType& type, std::string_view name);

}  // namespace gobo
