#pragma once

#include <vector>

#include "ascii/ascii_plan.hpp"
#include "autolight/prefilter.hpp"
#include "edges/edges.hpp"
#include "sobel/sobel.hpp"

// The specification of the kernel effects: each plan carried out a pixel at a time, with whole pictures
// between the steps. The SIMD and compute forms are held to these.

namespace gobo::test {

Frame scalar_sobel(const SobelPlan& plan, const Frame& input, const FrameFormat& output);
Frame scalar_edges(const EdgesPlan& plan, const Frame& input, const FrameFormat& output);

/// The meters have one form, so it uses them as they are.
class ScalarPrefilter {
public:
    Frame operator()(const Frame& input, const Prefilter::Settings& settings);

    /// For `ascii`, which lights its cells itself.
    const Lighting& measure(const Frame& input, const LightSettings& settings);

private:
    FrameSamples samples_;
    LightMeter light_meter_;
    NoiseMeter noise_meter_;
    std::optional<Frame> held_;
};

class ScalarAscii {
public:
    struct Cell {
        bool seen = false;
        Channels held{};
        std::array<int, 3> tilts{};
        int stroke = no_direction;
        int glyph = 0;
        Channels ink{};
        Channels ground{};
    };

    Frame render(const AsciiPlan& plan, const Frame& input, const FrameFormat& output);

    /// Row by row, as of the latest frame.
    std::vector<Cell> cells;
};

}  // namespace gobo::test
