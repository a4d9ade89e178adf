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
    /// Called on the render thread between frames, to change the chain. Says whether it has. Offline,
    /// only text sinks can follow such a change.
    std::function<bool(Chain&)> steer;
    /// The frames that lead up to an offline run's first, without sound. They are rendered only for the
    /// effects to remember.
    Source* preroll = nullptr;
};

struct LiveOptions {
    /// The outputs' rate, if not the source's.
    std::optional<Rate> rate;
    std::optional<Ticks> duration;
    std::optional<std::int64_t> frames;
    /// Keep the source closed while no sink is being read.
    bool on_demand = false;
    Warn warn = [](const std::string&) {};
};

/// Runs every frame of the source through the chain into each sink, and loses none. The caller is the
/// render thread; the source and each sink get a thread of their own.
///
/// Setting `stop` ends the input, and the outputs are then finished as usual. On any error, `stop` is set,
/// no sink is committed, and the first error is thrown once all the threads have ended.
RunStats run_pipeline(Source& source, Chain& chain, std::span<const std::unique_ptr<Sink>> sinks, Host& host,
                      StopFlag& stop, const RunOptions& options = {});

/// Runs the input through the chain in real time, on the same threads. The newest frame wins, and the
/// sinks keep their size and rate whatever becomes of the source, an effect or another sink.
///
/// It ends when `stop` is set, a recording or a limit runs out, or no sink is left; `stop` is then set. It
/// throws only if it cannot begin. A later failure is in the result, once every sink has finished.
RunStats run_live(const Input& input, Chain& chain, std::span<const std::unique_ptr<Sink>> sinks, Host& host,
                  StopFlag& stop, const RunOptions& options = {}, const LiveOptions& live = {});

}  // namespace gobo
