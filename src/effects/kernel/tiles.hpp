#pragma once

#include <functional>
#include <span>
#include <vector>

#include "byte_plane.hpp"
#include "thread_pool.hpp"

namespace gobo {

/// A look made of square tiles, counted from the top left. Each has one colour, under a stamp that all share.
struct TileLook {
    /// Red, green, blue and straight alpha, from 0 to 1.
    using Color = std::array<float, 4>;

    int side;
    /// What each row, and each column, of a tile counts for in its mean; they add up to at most 257. Past
    /// the frame, its border repeats. With none, the mean is that of the pixels within the frame.
    std::vector<int> weights;
    /// Whether the odd rows begin half a tile early.
    bool is_staggered = false;
    /// Changes the means of one row of tiles into their colours. Any thread may call it.
    std::function<void(std::span<Color> tiles, int row)> recolor;
    /// What is laid over this pixel of every tile.
    std::function<Color(int x, int y)> stamp;
};

/// For RGB, where YUV has its encoding or decoding.
inline constexpr ColorTransform unchanged_colors{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

/// A row of stamps for one channel, at that channel's size.
struct StampRow {
    /// Premultiplied.
    BytePlane color;
    /// How much of the tile's own colour shows.
    BytePlane through;
};
using TileStamps = std::array<StampRow, 3>;

class TileDrawer {
public:
    /// The frames may have any layouts.
    void operator()(const TileLook& look, const Frame& input, const Frame& output, ThreadPool& threads);

private:
    void make_stamps(const TileLook& look, const FrameFormat& drawn);

    TileStamps stamps_;
};

}  // namespace gobo
