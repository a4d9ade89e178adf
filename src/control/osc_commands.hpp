#pragma once

#include "chain_edit.hpp"
#include "osc_packet.hpp"

namespace gobo {

/// Whether an address, with the wildcards of OSC 1.0, stands for this one. Throws if it has too many.
bool osc_matches(const std::string& pattern, const std::string& address);

/// Its one argument. These throw if it has another kind, or several.
double osc_number(const OscMessage& message);
std::string osc_word(const OscMessage& message);

/// What /gobo/<position or name>/<parameter> or .../enabled asks of this chain. Throws if it makes no sense.
std::vector<ChainEdit> osc_edits(const OscMessage& message, const ChainSpec& chain);

}  // namespace gobo
