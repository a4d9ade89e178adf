#pragma once

#include <vector>

namespace gobo {

/// The sound that leads up to the end of a frame.
struct AudioAnalysis {
    static constexpr int samples = 2048;
    static constexpr int bins = samples / 2;

    struct Channel {
        /// Oldest first, from −1 to 1.
        std::vector<float> wave = std::vector<float>(samples);
        /// Amplitudes from 0 Hz to half the sample rate. A full-scale sine gives 1.
        std::vector<float> spectrum = std::vector<float>(bins);
    };

    std::vector<Channel> channels;
};

}  // namespace gobo
