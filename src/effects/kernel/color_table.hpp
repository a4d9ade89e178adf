#pragma once

#include <vector>

#include "frame.hpp"
#include "thread_pool.hpp"

namespace gobo {

/// A function from colour to colour, in four steps. Red, green and blue go from 0 to 1, and are clamped to
/// that after each step.
struct ColorTable {
    /// Sixteen entries to a level, so the nearest will do.
    static constexpr int curve_size = 16 * 255 + 1;

    /// A 3D table in which red changes fastest. An entry has ten bits for each channel, so that one read
    /// gives all three; a channel's value is `low` + `step` times those bits.
    struct Cube {
        float low;
        float step;
        std::vector<std::int32_t> entries;
    };

    /// Each row has the weights of red, green and blue, and a constant.
    std::array<std::array<float, 4>, 3> matrix{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    /// Each channel is raised to this power, from 0.2 to 5.
    float exponent = 1;
    /// For each channel, `curve_size` values; or none for any.
    std::array<std::vector<float>, 3> curves;
    /// These are read with tetrahedral interpolation, and added up. There may be none.
    std::vector<Cube> cubes;
    int cube_side = 0;
};

/// The frames may have any layouts. Alpha is kept.
void apply_table(const ColorTable& table, const Frame& input, const Frame& output, ThreadPool& threads);

}  // namespace gobo
