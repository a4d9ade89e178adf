#pragma once

#include "chain_spec.hpp"

namespace gobo {

/// What a save of a preset makes of the chain on air: the effects of `saved`, but with the values of
/// `running` wherever `saved` says the same as `before`. `before` is the last save, and `running` begins with
/// its effects.
ChainSpec merge_preset(const ChainSpec& before, const ChainSpec& running, ChainSpec saved);

/// Whether they have the same effects, switches and values, whatever their ids.
bool has_same_settings(const ChainSpec& a, const ChainSpec& b);

}  // namespace gobo
