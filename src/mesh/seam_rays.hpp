#pragma once

#include "atlas.hpp"

// A blur pass reads along a line through each texel. Near a seam, that line is followed over the mesh:
//
//         island A          |      |      island B
//                           |      |
//     texel o--step-->------x      x `entry`
//              t < crossing |      | \  `onward`, until t = limit
//                           |      |  v
//
// So light crosses a cut wherever its other side lies, and needs no room between the islands.

namespace gobo::mesh {

/// The two directions in which a texel is blurred.
enum class Axes {
    /// Along u and v, and a step is one texel.
    texels,
    /// At right angles on the surface, and a step is one unit of length. They do not turn at a seam, so the
    /// two passes add up to a round blur there too.
    surface
};

/// In UV.
std::array<vec2, 2> steps_at(const Atlas& atlas, const Atlas::Sample& sample, Axes axes);

struct Ray {
    vec2 step{};
    /// In steps. Past a border of the mesh, a ray comes back the way it went. It stops at a second cut.
    float crossing = 0;
    float limit = 0;
    vec2 entry{};
    vec2 onward{};
};

/// Follows a ray for `reach` steps. If it meets no cut, `crossing` is more than that.
Ray trace(const Surface& surface, const Atlas::Sample& from, vec2 step, float reach);

/// The atlas's tiles, sorted by whether their rays stay on their island.
struct SeamRays {
    /// A rectangle of tiles. One of `crossing` tiles is a single row.
    struct Block {
        int x;
        int y;
        int width;
        int height;
        /// Of its first tile, among those that have rays.
        int number;
    };

    /// A ray in four words, each two halves: step; crossing and limit; entry, as fractions; onward.
    using Packed = std::array<std::uint32_t, 4>;

    /// For a tile: by axis, then row, column, and backward or forward.
    static constexpr int rays_a_tile = 4 * Atlas::tile * Atlas::tile;

    /// Unless `mend`, every tile that is not empty is plain.
    SeamRays(const Atlas& atlas, Axes axes, float reach, bool mend);

    std::vector<Block> plain;
    std::vector<Block> crossing;
    std::vector<Packed> rays;
};

}  // namespace gobo::mesh
