#pragma once

#include <map>

#include "clock.hpp"
#include "renderer.hpp"

namespace gobo {

/// How a run has done lately.
struct LiveStats {
    /// Pictures rendered in a second.
    double fps = 0;
    /// From a frame's being due until it has been rendered.
    double latency_ms = 0;
    /// By EffectSpec::id, for those that have drawn.
    std::map<int, EffectTime> effects;
};

/// Makes figures that are steady enough to be read, from means over spans of half a second or more.
class StatsMeter {
public:
    void rendered(Clock::time_point due, Clock::time_point now, const std::vector<EffectTime>& times);

    /// Says that rendering stops, so that the wait is not taken for slowness.
    void rest();

    const LiveStats& stats() const { return stats_; }

private:
    LiveStats stats_;
    std::optional<Clock::time_point> since_;
    int frames_ = 0;
    Clock::duration latency_{};
    std::vector<EffectTime> times_before_;
};

}  // namespace gobo
