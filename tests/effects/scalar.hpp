#pragma once

#include <vector>

#include "ascii/ascii_plan.hpp"
#include "edges/edges.hpp"
#include "sobel/sobel.hpp"

// The specification of the kernel effects: each plan carried out a pixel at a time, with whole pictures
// between the steps. The SIMD and compute forms are held to these.

namespace gobo::test {

Frame scalar_sobel(const SobelPlan& plan, const Frame& input);
Frame scalar_edges(const EdgesPlan& plan, const Frame& input);

class ScalarAscii {
public:
    struct Cell {
        bool seen = false;
        Channels held{};
        int stroke = no_direction;
        int glyph = 0;
        Channels ink{};
    };

    Frame render(const AsciiPlan& plan, const Frame& input, const FrameFormat& output);

    /// Row by row, as of the latest frame.
    std::vector<Cell> cells;
};

}  // namespace gobo::test
