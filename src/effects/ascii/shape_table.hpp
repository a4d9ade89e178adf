#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "mask.hpp"

namespace gobo {

/// The glyph whose ink best fits each tone and tilt of a cell.
///
/// A cell has three tilts, from the means of its four corner quarters: right less left, bottom less top, and
/// the falling diagonal less the rising one. A middle row or column of an odd cell is in no quarter.
struct ShapeTable {
    static constexpr int tones = 32;
    /// How many steps each tilt has to either side of none.
    static constexpr std::array<int, 3> reach{3, 3, 1};
    /// The size of those steps, as a share of the range of tones.
    static constexpr std::array<double, 3> step{0.11, 0.11, 0.2};
    static constexpr std::array<int, 3> stride{21, 3, 1};
    static constexpr int tone_stride = 147;

    /// Where a tone with no tilt is in `glyphs`.
    static constexpr int place_of(int tone) { return tone * tone_stride + tone_stride / 2; }

    ShapeTable() = default;
    /// The masks go from least ink to most.
    explicit ShapeTable(std::span<const Mask> masks);

    std::vector<std::uint8_t> glyphs;
};

}  // namespace gobo
