#pragma once

#include "chain.hpp"
#include "osc_packet.hpp"
#include "stream.hpp"

namespace gobo {

/// Carries out /gobo/<position or name>/<parameter> and .../enabled, configuring each effect once.
/// `refuse` is told why, once for each message that has no effect. Says whether any had one.
bool obey_osc(std::span<const OscMessage> messages, Chain& chain, const Warn& refuse);

}  // namespace gobo
