#pragma once

#include <span>
#include <string_view>

#include "effect.hpp"

namespace gobo {

using Registry = std::span<const EffectType>;

/// In the order in which they are listed.
Registry builtin_effects();

/// These throw a UsageError with the nearest name.
const EffectType& find_effect(Registry registry, std::string_view name);
std::size_t find_param(const EffectType& type, std::string_view name);

}  // namespace gobo
