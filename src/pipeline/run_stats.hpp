#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <vector>

#include "renderer.hpp"

namespace gobo {

/// Counts durations in bins 2% wide, so that a run of any length needs the same memory.
class Histogram {
public:
    void add(std::chrono::nanoseconds duration);
    void merge(const Histogram& other);

    /// The milliseconds within which this share of the durations fell; 0 if there are none.
    double percentile(double share) const;

private:
    /// From a microsecond to about an hour.
    std::array<std::int64_t, 1120> bins_{};
};

struct Progress {
    std::int64_t frames = 0;
    /// How much of the input has been rendered, and how much there is if that is known.
    Ticks done{};
    std::optional<Ticks> total;
};

struct RunStats {
    std::int64_t frames_in = 0;
    /// Frames that the chain handed to the outputs.
    std::int64_t frames_out = 0;
    /// Frames that the chain or an output skipped to keep up with the clock.
    std::int64_t dropped = 0;
    /// Live: how many of those each sink has missed.
    std::vector<std::int64_t> dropped_by_sink;
    /// Of `frames_out`, those that stood in for a frame that had not come.
    std::int64_t repeated = 0;
    /// How often the source came back after being lost.
    std::int64_t reconnects = 0;
    /// Offline: where in the input the first frame lies.
    Ticks start{};
    double seconds = 0;
    /// From a frame's leaving the source until an output has taken it.
    Histogram latency;
    std::vector<EffectTime> effects;
    /// The first thing that failed for good without ending the run.
    std::exception_ptr failure;
    /// Offline: whether it was stopped early, and what was wrong with its input, if anything.
    bool interrupted = false;
    std::string damage;
    /// After either: for each sink, the name of the file that it has kept, or nothing.
    std::vector<std::string> partial_files;
    /// See OfflineOptions::keeps.
    bool discarded = false;

    double fps() const { return seconds > 0 ? static_cast<double>(frames_out) / seconds : 0; }
};

}  // namespace gobo
