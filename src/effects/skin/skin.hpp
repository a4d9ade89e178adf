#pragma once

#include "effect.hpp"

namespace gobo {

const EffectType& skin_effect();

}  // namespace gobo
