#pragma once

#include <vector>

#include "effect.hpp"

namespace gobo {

/// The shaders of this folder, by name. The build embeds them.
std::vector<ShaderText> builtin_looks();

}  // namespace gobo
