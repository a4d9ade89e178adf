#pragma once

#include "chain_spec.hpp"

namespace gobo {

/// `look`, with the pinned layers of `running`. Those that came before all the others stay first, as a
/// backdrop must, and the rest go last, as a logo must.
ChainSpec with_pinned(const ChainSpec& running, ChainSpec look);

ChainSpec without_pinned(ChainSpec chain);

}  // namespace gobo
