#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "chain.hpp"
#include "run_stats.hpp"
#include "sink.hpp"
#include "source.hpp"

namespace gobo {

struct Progress {
    std::int64_t frames = 0;
    /// How much of the input has been rendered, and how much there is if that is known.
    Ticks done{};
    std::optional<Ticks> total;
};

struct RunOptions {
    std::uint64_t seed = 0;
    /// Whether a lone sink may have the picture scaled to its preferred_size() before the chain.
    bool fit_to_sink = true;
    /// Given the plan, a line for each step, before the first frame.
    std::function<void(const std::string&)> explain;
    /// Called on the render thread after each frame.
    std::function<void(const Progress&)> progress;
};

/// Runs every frame of the source through the chain into each sink, and loses none. The caller is the
/// render thread; the source and each sink get a thread of their own.
///
/// Setting `stop` ends the input, and the outputs are then finished as usual. On any error, `stop` is set,
/// no sink is committed, and the first error is thrown once all the threads have ended.
RunStats run_pipeline(Source& source, Chain& chain, std::span<const std::unique_ptr<Sink>> sinks, Host& host,
                      StopFlag& stop, const RunOptions& options = {});

}  // namespace gobo
