#pragma once

#include "console.hpp"
#include "osc_server.hpp"

namespace gobo::cli {

/// For --stats.
std::string stats_json(const RunStats& stats, const std::optional<OscServer::Counts>& osc);

/// For --verbose.
void tell_times(const RunStats& stats, Console& console);

}  // namespace gobo::cli
