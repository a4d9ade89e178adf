#pragma once

#include "effect.hpp"

namespace gobo {

/// The effect that an ISF or Shadertoy file describes. It reads the header, and touches neither OpenGL nor
/// any other file. Throws an Error that begins with the file's path.
EffectType isf_effect(const ShaderText& text);

}  // namespace gobo
