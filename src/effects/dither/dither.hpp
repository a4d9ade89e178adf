#pragma once

#include "effect.hpp"

namespace gobo {

const EffectType& dither_effect();

}  // namespace gobo
