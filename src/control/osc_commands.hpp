#pragma once

#include "chain_edit.hpp"
#include "osc_packet.hpp"

namespace gobo {

/// What /gobo/<position or name>/<parameter> or .../enabled asks of this chain. Throws if it makes no sense.
std::vector<ChainEdit> osc_edits(const OscMessage& message, const ChainSpec& chain);

}  // namespace gobo
