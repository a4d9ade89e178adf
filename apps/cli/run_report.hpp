#pragma once

#include "console.hpp"
#include "endpoints.hpp"
#include "osc_server.hpp"

namespace gobo::cli {

/// What --stats tells beside a run's own figures.
struct ChainReport {
    std::optional<OscServer::Counts> osc;
    /// Offline: one for each effect, and ChainInputs::hash().
    std::vector<Memory> memories;
    std::optional<std::string> hash;
};

std::string stats_json(const RunStats& stats, const ChainReport& chain);

/// Says, even with -q, which files lack frames, and which have been kept under another name.
void tell_losses(const RunStats& stats, std::span<const Endpoint> outputs, Console& console);

/// For -v.
void tell_times(const RunStats& stats, Console& console);

}  // namespace gobo::cli
