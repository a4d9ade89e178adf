#pragma once

#include <vector>

#include "frame.hpp"
#include "gobo/halftone.hpp"

// Between frames and the grids that are dithered, in which a cell is one dot of `scale` pixels a side.

namespace gobo {

/// A grid that keeps its memory from frame to frame.
template <class T>
class Dots {
public:
    halftone::Grid<T> resized(Size size) {
        const int stride = round_up(size.width, 128) + 64;
        cells_.resize(static_cast<std::size_t>(stride) * size.height);
        return {cells_.data(), size.width, size.height, stride};
    }

private:
    std::vector<T> cells_;
};

inline Size dots_in(Size frame, int scale) {
    return {ceil_div(frame.width, scale), ceil_div(frame.height, scale)};
}

/// The grids are good until the next call, and while the frame lives.
class DotReader {
public:
    halftone::Shades luma(const Frame& frame, int scale);

    /// Of an RGB frame.
    std::array<halftone::Shades, 3> colors(const Frame& frame, int scale);

private:
    halftone::Shades shrunk(halftone::Shades pixels, int scale, int channel);

    std::array<Dots<std::uint8_t>, 3> pixels_;
    std::array<Dots<std::uint8_t>, 3> dots_;
    std::vector<std::uint16_t> sums_;
};

/// Each output has the format and the alpha of its input.
class DotPainter {
public:
    /// For an RGB frame.
    template <class Index>
    Frame paint(const Frame& input, halftone::Grid<const Index> indices, int scale,
                const halftone::Palette& palette);

    /// For an RGB frame, from a level in each channel.
    Frame paint(const Frame& input, const std::array<halftone::Shades, 3>& levels, int scale,
                std::span<const std::uint8_t> shades);

    /// For a YUV frame: makes it, so that at scale 1 the levels can be written straight to its luma...
    Frame blank_grey(const Frame& input);
    /// ...and then gives them their shades.
    static void paint_grey(const Frame& output, halftone::Shades levels, int scale,
                           std::span<const std::uint8_t> shades);

private:
    FramePool frames_;
    /// Its chroma planes serve every grey frame.
    Frame neutral_;
};

/// An index for each pixel, for a palette of up to 256 colours.
template <class Index>
void spread_indices(halftone::Grid<const Index> indices, int scale, halftone::Grid<std::uint8_t> pixels);

}  // namespace gobo
