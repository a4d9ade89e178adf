#pragma once

#include "effect.hpp"

namespace gobo {

/// The effect of one of this folder's shaders, with its CPU form if it has one.
EffectType look_effect(const ShaderText& text);

}  // namespace gobo
