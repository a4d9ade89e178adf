#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "frame.hpp"
#include "kernel/fixed_point.hpp"

namespace gobo {

/// The correction of one frame's light, as integers. Each node of a coarse grid over the picture has a tone
/// curve of straight pieces, and a pixel's curve is interpolated between the nodes: first across, then down.
///
///     lit = black + (4 + Σ mul_q15(max(128·luma − knot[i], 0), bend[i])) / 8,    clamped to a byte
///
/// Every curve starts at black and never falls. The colour follows by lit_difference(). lighting.glsl is the
/// same in GLSL.
struct Lighting {
    static constexpr int knot_count = 8;
    static constexpr int max_nodes = 9;
    /// A slope of 1.
    static constexpr int unit = 2048;

    LumaLevels levels{0, 255};
    Size nodes;
    std::array<int, knot_count> knots{};
    /// For each node, row by row: how much the slope changes at each knot.
    std::array<int, std::size_t{knot_count} * max_nodes * max_nodes> bends{};
    /// The tint of the light in each channel, as a share of luma, with 15 fraction bits.
    std::array<int, 3> cast{};
    /// The slope for the picture as a whole, in 1/256.
    int gain = 256;

    int bend(int column, int row, int knot) const {
        return bends[(row * nodes.width + column) * knot_count + knot];
    }

    /// So many rows share one set of curves, which saves working them out for each.
    static int band(int height) { return std::max(1, height / 180); }

    struct Between {
        int node;
        /// The way to the next node, with 15 fraction bits.
        int fraction;
    };

    /// Where pixel `at` of `count` lies among so many nodes.
    static Between place(int at, int count, int node_count) {
        const int place = (2 * at + 1) * (node_count - 1) * 512 / count;
        return {place >> 10, (place & 1023) << 5};
    }

    /// How much the colour is scaled, in 1/256. A float holds this quotient near enough never to cross a
    /// whole number, and unlike an int it divides in SIMD.
    int ratio(int luma, int lit) const {
        return static_cast<int>(static_cast<float>((lit - levels.black + 8) * 256) /
                                static_cast<float>(std::max(luma - levels.black, 0) + 8));
    }

    /// `difference` is a channel less luma for RGB, and less 128 for Cb and Cr. What the camera has clipped
    /// to white has lost its tint already, so the correction fades out there.
    int lit_difference(int channel, int difference, int luma, int scale) const {
        const int tinted = std::max(std::min(luma - levels.black, 4 * (levels.white - luma)), 0);
        return mul_q15(64 * difference - mul_q15(64 * tinted, cast[channel]), 2 * scale);
    }
};

}  // namespace gobo
