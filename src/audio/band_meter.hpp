#pragma once

#include <cstdint>
#include <deque>
#include <span>

#include "audio_analysis.hpp"

namespace gobo {

/// Measures the level, bass, mid and treble of a sound for each hop, and finds its onsets. See
/// docs/methods.md. What it remembers ends within AudioAnalysis::memory, and its hops lie on a grid from
/// sample 0, so a range of a file gets the levels of a whole run.
class BandMeter {
public:
    /// `position` is the number of the first sample that it will be given.
    BandMeter(int rate, std::int64_t position);

    void push(std::span<const float> mono);

    /// Oldest first.
    const std::deque<AudioAnalysis::Levels>& history() const { return history_; }

private:
    static constexpr std::size_t bands = 4;
    using Bands = std::array<double, bands>;

    /// A biquad for each band, in transposed direct form II.
    struct Filters {
        Bands b0, b1, b2, a1, a2;
        Bands z1{}, z2{};
    };

    void filter(std::span<const float> mono);
    void end_hop();
    /// The mean square of `count` hops, of which the last was `ago` hops before the newest.
    double power(std::size_t band, std::size_t ago, std::size_t count) const;
    bool begins_onset(std::size_t band) const;

    int hop_;
    int filled_;
    std::array<Filters, 4> stages_{};
    Bands squares_{};
    /// The mean squares of the last hops, newest first.
    std::array<Bands, 12> powers_{};
    Bands peaks_{};
    int hops_since_onset_ = 0;
    std::deque<AudioAnalysis::Levels> history_;
};

}  // namespace gobo
