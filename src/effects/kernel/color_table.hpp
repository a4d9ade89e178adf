#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "frame.hpp"
#include "thread_pool.hpp"

namespace gobo {

/// A function from colour to colour, in three steps. Red, green and blue go from 0 to 1, and are clamped to
/// that after each step.
struct ColorTable {
    /// Sixteen entries to a level, so the nearest will do.
    static constexpr int curve_size = 16 * 255 + 1;

    /// Ten bits a channel, from −0.5 to 1.5, since a table may go past black and white between its entries.
    static constexpr float cube_zero = 256;
    static constexpr float cube_one = 510;
    static std::int32_t cube_entry(const std::array<float, 3>& color) {
        const auto code = [&](int c) {
            return static_cast<int>(
                std::lround(std::clamp(cube_zero + cube_one * color.at(c), 0.0F, 1023.0F)));
        };
        return code(0) | code(1) << 10 | code(2) << 20;
    }

    /// Each row has the weights of red, green and blue, and a constant.
    std::array<std::array<float, 4>, 3> matrix{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    /// For each channel, `curve_size` values; or none for any.
    std::array<std::vector<float>, 3> curves;
    /// A 3D table in which red changes fastest, read with tetrahedral interpolation; or none.
    std::vector<std::int32_t> cube;
    int cube_side = 0;
};

/// The frames may have any layouts. Alpha is kept.
void apply_table(const ColorTable& table, const Frame& input, const Frame& output, ThreadPool& threads);

}  // namespace gobo
