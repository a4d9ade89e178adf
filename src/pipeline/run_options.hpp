#pragma once

#include "run_stats.hpp"
#include "sink.hpp"
#include "source.hpp"

namespace gobo {

using Sinks = std::span<const std::unique_ptr<Sink>>;

/// What an offline render and a live run share.
struct RunOptions {
    std::uint64_t seed = 0;
    /// Whether a lone sink may have the picture scaled to its preferred_size() before the chain.
    bool fit_to_sink = true;
    /// Given the plan, a line for each step, before the first frame.
    std::function<void(const std::string&)> explain;
    /// Called after each frame.
    std::function<void(const Progress&)> progress;
};

}  // namespace gobo
