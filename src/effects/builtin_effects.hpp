#pragma once

#include <span>

#include "effect.hpp"

namespace gobo {

/// In the order of the list in this folder's CMakeLists.txt, from which the build writes these functions.
std::span<const EffectType> builtin_effects();

/// The shaders in `looks`, by name.
std::vector<ShaderText> builtin_looks();

}  // namespace gobo
