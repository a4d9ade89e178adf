#pragma once

#include <array>
#include <chrono>
#include <vector>

namespace gobo {

/// The sound that leads up to the end of a frame.
struct AudioAnalysis {
    static constexpr int samples = 2048;
    static constexpr int bins = samples / 2;
    static constexpr int hops_a_second = 200;
    /// Of a modulator's attack or release, in seconds. The history is twice as long.
    static constexpr int longest_envelope = 2;
    /// No sound from longer ago than this has any part in it: the history, and the gain before that.
    static constexpr std::chrono::seconds memory{14};

    struct Channel {
        /// Oldest first, from −1 to 1.
        std::vector<float> wave = std::vector<float>(samples);
        /// Amplitudes from 0 Hz to half the sample rate. A full-scale sine gives 1.
        std::vector<float> spectrum = std::vector<float>(bins);
    };

    /// Level, bass, mid and treble from 0 to 1, and then 1 for an onset.
    using Levels = std::array<float, 5>;

    std::vector<Channel> channels;
    /// One for each hop, oldest first. The last `frame_hops` fall within the frame.
    std::vector<Levels> history;
    int frame_hops = 1;
};

}  // namespace gobo
