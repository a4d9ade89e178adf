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

/// What the dots are drawn in.
struct Inks {
    /// In the order in which a file lists them. For YUV, they must be greys.
    halftone::Palette palette;
    /// The entry of the palette for each index that a ditherer gives.
    std::vector<std::uint16_t> entries;
    /// Entries of this colour are drawn clear, which needs RGB.
    std::optional<halftone::Color> paper;
};

/// Makes a frame in the format, and with the alpha, of an input. Its rows of dots may be painted in any
/// order, from any threads.
class DotCanvas {
public:
    /// If `indexed` is given, it is filled in too. The inks must last until finish().
    void begin(const Frame& input, int scale, const Inks& inks, std::shared_ptr<Indexed> indexed);

    Size dots() const { return dots_in(output_.format.size, scale_); }

    void paint(int y, std::span<const std::uint8_t> indices) const;
    void paint(int y, std::span<const std::uint16_t> indices) const;

    /// For RGB, from a level of `shades` in each channel.
    void paint(int y, const std::array<const std::uint8_t*, 3>& levels,
               std::span<const std::uint8_t> shades) const;

    Frame finish();

private:
    template <class Index>
    void paint_indices(int y, const Index* indices) const;
    void keep_alpha(int y) const;

    FramePool frames_;
    /// Its chroma planes serve every grey frame.
    Frame neutral_;
    Frame input_;
    Frame output_;
    int scale_ = 1;
    /// Each colour as a pixel, or as a luma code.
    std::vector<std::uint32_t> inks_;
    const std::uint16_t* entries_ = nullptr;
    std::shared_ptr<Indexed> indexed_;
};

}  // namespace gobo
