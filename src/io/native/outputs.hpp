#pragma once

#include "chain_spec.hpp"
#include "endpoints.hpp"
#include "media.hpp"
#include "text_sinks.hpp"

namespace gobo {

/// A window where there is a display, and otherwise the terminal.
Endpoint default_output();

/// Checks the request, and touches nothing. `interop` is as in SharingOptions.
std::unique_ptr<Sink> make_sink(const Endpoint& output, const EncodeOptions& options, const TermOptions& term,
                                Host& host, const StopFlag& stop, const Warn& warn, bool interop = false);

}  // namespace gobo
