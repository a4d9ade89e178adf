#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "dots.hpp"

namespace gobo {
namespace {

/// Writes the pixels, each a `Pixel`, of the dots in row `y`.
template <class Pixel, class ColorOf>
void spread(Plane to, Size size, int scale, int y, ColorOf color_of) {
    const int width = size.width;
    std::uint8_t* __restrict const row = to.row(y * scale);
    const auto put = [row](int x, Pixel pixel) {
        std::memcpy(row + x * sizeof(Pixel), &pixel, sizeof pixel);
    };
    if (scale == 1) {
        // The rows below are painted next, and have long left the cache.
        for (std::size_t at = 0; y + 2 < size.height && at < width * sizeof(Pixel); at += 64)
            __builtin_prefetch(row + 2 * to.stride + at, 1);
        for (int x = 0; x < width; ++x) put(x, color_of(x));
        return;
    }
    // Four at a time, spilling into the dots that come next.
    int x = 0;
    for (int dot = 0; x + scale + 3 <= width; ++dot, x += scale) {
        const Pixel pixel = color_of(dot);
        const std::array four{pixel, pixel, pixel, pixel};
        for (int i = 0; i < scale; i += 4)
            std::memcpy(row + (x + i) * sizeof(Pixel), four.data(), sizeof four);
    }
    for (; x < width; ++x) put(x, color_of(x / scale));
    for (int i = 1; i < std::min(scale, size.height - y * scale); ++i)
        std::memcpy(row + i * to.stride, row, width * sizeof(Pixel));
}

constexpr std::uint32_t packed(std::uint8_t r, std::uint8_t g, std::uint8_t b) {
    return std::bit_cast<std::uint32_t>(Channels{r, g, b, 255});
}

}  // namespace

void DotCanvas::begin(const Frame& input, int scale, const Inks& inks, std::shared_ptr<Indexed> indexed) {
    FrameFormat format = input.format;
    format.alpha |= inks.paper.has_value();
    input_ = input;
    output_ = frames_.make(format);
    scale_ = scale;
    indexed_ = std::move(indexed);
    entries_ = inks.entries.data();
    const auto drawn = [&](halftone::Color color) {
        return Rgba{color.r, color.g, color.b, static_cast<std::uint8_t>(color == inks.paper ? 0 : 255)};
    };
    inks_.clear();
    for (const std::uint16_t entry : inks.entries) {
        const Channels stored = format.encode(drawn(inks.palette[entry]));
        inks_.push_back(format.is_rgb() ? std::bit_cast<std::uint32_t>(stored) : stored[0]);
    }
    if (indexed_ && indexed_->fits()) {
        indexed_->palette.clear();
        std::ranges::transform(inks.palette, std::back_inserter(indexed_->palette), drawn);
        indexed_->indices.resize(format.size.width * format.size.height);
    }
    if (format.is_rgb()) return;

    if (neutral_.format != format) {
        neutral_ = FramePool().make(format);
        for (const int plane : {1, 2}) fill_plane(neutral_, plane, 128);
    }
    for (const int plane : {1, 2}) output_.planes[plane] = neutral_.planes[plane];
    output_.storage = std::make_shared<std::array<std::shared_ptr<const void>, 2>>(
        std::array{output_.storage, neutral_.storage});
    if (format.alpha) copy_plane(input, output_, 3);
}

Frame DotCanvas::finish() {
    input_ = {};
    output_.indexed = std::move(indexed_);
    return std::exchange(output_, {});
}

void DotCanvas::keep_alpha(int y) const {
    const auto [width, height] = input_.format.size;
    for (int row = y * scale_; input_.format.alpha && row < std::min((y + 1) * scale_, height); ++row) {
        const std::uint8_t* __restrict from = input_.planes[0].row(row);
        std::uint8_t* __restrict to = output_.planes[0].row(row);
        for (int x = 0; x < width; ++x) to[4 * x + 3] &= from[4 * x + 3];
    }
}

template <class Index>
void DotCanvas::paint_indices(int y, const Index* __restrict indices) const {
    const Size size = output_.format.size;
    const Plane plane = output_.planes[0];
    const std::uint32_t* __restrict inks = inks_.data();
    const std::uint32_t first = inks_.front();
    const std::uint32_t second = inks_.back();
    // A choice of two vectorises, and a lookup does not.
    const auto paint_as = [&]<class Pixel>(Pixel) {
        if (inks_.size() == 2) {
            spread<Pixel>(plane, size, scale_, y, [indices, a = Pixel(first), b = Pixel(second)](int x) {
                return indices[x] == 0 ? a : b;
            });
        } else {
            spread<Pixel>(plane, size, scale_, y,
                          [=](int x) { return static_cast<Pixel>(inks[indices[x]]); });
        }
    };
    if (output_.format.is_rgb()) {
        paint_as(std::uint32_t());
        keep_alpha(y);
    } else {
        paint_as(std::uint8_t());
    }
    if (!indexed_ || !indexed_->fits()) return;
    spread<std::uint8_t>(
        {indexed_->indices.data(), size.width}, size, scale_, y,
        [indices, entries = entries_](int x) { return static_cast<std::uint8_t>(entries[indices[x]]); });
}

void DotCanvas::paint(int y, std::span<const std::uint8_t> indices) const {
    paint_indices(y, indices.data());
}

void DotCanvas::paint(int y, std::span<const std::uint16_t> indices) const {
    paint_indices(y, indices.data());
}

void DotCanvas::paint(int y, const std::array<const std::uint8_t*, 3>& levels,
                      std::span<const std::uint8_t> shades) const {
    spread<std::uint32_t>(output_.planes[0], output_.format.size, scale_, y, [shades, levels](int x) {
        return packed(shades[levels[0][x]], shades[levels[1][x]], shades[levels[2][x]]);
    });
    keep_alpha(y);
}

}  // namespace gobo
