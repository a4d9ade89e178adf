#pragma once

#include "effect.hpp"

namespace gobo {

namespace isf {
struct CpuForm;
}

/// The effect that an ISF or Shadertoy file describes. It reads the header, and touches neither OpenGL nor
/// any other file. Throws an Error that begins with the file's path.
/// `is_builtin` says that its loops are known to end, which saves a software renderer some 4%.
EffectType isf_effect(const ShaderText& text, bool is_builtin = false,
                      const isf::CpuForm* cpu_form = nullptr);

}  // namespace gobo
