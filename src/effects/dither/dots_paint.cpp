#include <algorithm>
#include <bit>
#include <cstring>

#include "dots.hpp"

namespace gobo {
namespace {

using halftone::Grid;

/// Writes the pixels, each a `Pixel`, of a picture whose dots in row y are colors_of(y)(x). At scale 1,
/// `to` may be what they are read from.
template <class Pixel, class ColorsOf>
void spread(Plane to, Size size, int scale, ColorsOf colors_of) {
    const int width = size.width;
    for (int y = 0; y < size.height; ++y) {
        std::uint8_t* const row = to.row(y);
        if (y % scale != 0) {
            std::memcpy(row, to.row(y - 1), width * sizeof(Pixel));
            continue;
        }
        const auto color = colors_of(y / scale);
        const auto put = [row](int x, Pixel pixel) {
            std::memcpy(row + x * sizeof(Pixel), &pixel, sizeof pixel);
        };
        if (scale == 1) {
            for (int x = 0; x < width; ++x) put(x, color(x));
            continue;
        }
        // Four at a time, spilling into the dots that come next.
        int x = 0;
        for (int dot = 0; x + scale + 3 <= width; ++dot, x += scale) {
            const Pixel pixel = color(dot);
            const std::array four{pixel, pixel, pixel, pixel};
            for (int i = 0; i < scale; i += 4)
                std::memcpy(row + (x + i) * sizeof(Pixel), four.data(), sizeof four);
        }
        for (; x < width; ++x) put(x, color(x / scale));
    }
}

constexpr std::uint32_t packed(std::uint8_t r, std::uint8_t g, std::uint8_t b, std::uint8_t a) {
    return std::bit_cast<std::uint32_t>(std::array{r, g, b, a});
}

Frame with_alpha_of(const Frame& input, Frame output) {
    const auto [width, height] = input.format.size;
    for (int y = 0; input.format.alpha && y < height; ++y) {
        const std::uint8_t* __restrict from = input.planes[0].row(y);
        std::uint8_t* __restrict to = output.planes[0].row(y);
        for (int x = 0; x < width; ++x) to[4 * x + 3] = from[4 * x + 3];
    }
    return output;
}

}  // namespace

template <class Index>
Frame DotPainter::paint(const Frame& input, Grid<const Index> indices, int scale,
                        const halftone::Palette& palette) {
    std::array<std::uint32_t, halftone::max_colors> pixels;
    std::ranges::transform(palette, pixels.begin(),
                           [](halftone::Color c) { return packed(c.r, c.g, c.b, 255); });
    Frame output = frames_.make(input.format);
    spread<std::uint32_t>(output.planes[0], input.format.size, scale, [&](int y) {
        return [&pixels, row = indices.row(y)](int x) { return pixels[row[x]]; };
    });
    return with_alpha_of(input, std::move(output));
}

Frame DotPainter::paint(const Frame& input, const std::array<halftone::Shades, 3>& levels, int scale,
                        std::span<const std::uint8_t> shades) {
    Frame output = frames_.make(input.format);
    spread<std::uint32_t>(output.planes[0], input.format.size, scale, [&](int y) {
        return [shades, r = levels[0].row(y), g = levels[1].row(y), b = levels[2].row(y)](int x) {
            return packed(shades[r[x]], shades[g[x]], shades[b[x]], 255);
        };
    });
    return with_alpha_of(input, std::move(output));
}

Frame DotPainter::blank_grey(const Frame& input) {
    if (neutral_.format != input.format) {
        neutral_ = FramePool().make(input.format);
        for (const int plane : {1, 2}) fill_plane(neutral_, plane, 128);
    }
    Frame output = frames_.make(input.format);
    for (const int plane : {1, 2}) output.planes[plane] = neutral_.planes[plane];
    output.storage = std::make_shared<std::array<std::shared_ptr<const void>, 2>>(
        std::array{output.storage, neutral_.storage});
    if (input.format.alpha) copy_plane(input, output, 3);
    return output;
}

void DotPainter::paint_grey(const Frame& output, halftone::Shades levels, int scale,
                            std::span<const std::uint8_t> shades) {
    std::array<std::uint8_t, 256> codes{};
    std::ranges::transform(shades, codes.begin(),
                           [&](std::uint8_t s) { return output.format.encode({s, s, s})[0]; });
    if (shades.size() == 2) {
        spread<std::uint8_t>(output.planes[0], output.format.size, scale, [&](int y) {
            return [black = codes[0], white = codes[1], row = levels.row(y)](int x) {
                return row[x] == 0 ? black : white;
            };
        });
        return;
    }
    spread<std::uint8_t>(output.planes[0], output.format.size, scale, [&](int y) {
        return [&codes, row = levels.row(y)](int x) { return codes[row[x]]; };
    });
}

template <class Index>
void spread_indices(Grid<const Index> indices, int scale, Grid<std::uint8_t> pixels) {
    spread<std::uint8_t>({pixels.data, pixels.stride}, {pixels.width, pixels.height}, scale, [&](int y) {
        return [row = indices.row(y)](int x) { return static_cast<std::uint8_t>(row[x]); };
    });
}

template Frame DotPainter::paint(const Frame&, Grid<const std::uint8_t>, int, const halftone::Palette&);
template Frame DotPainter::paint(const Frame&, Grid<const std::uint16_t>, int, const halftone::Palette&);
template void spread_indices(Grid<const std::uint8_t>, int, Grid<std::uint8_t>);
template void spread_indices(Grid<const std::uint16_t>, int, Grid<std::uint8_t>);

}  // namespace gobo
