#include <algorithm>

#include "dots.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dither/dots_read_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "kernel/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

void read_luma(const Frame& frame, std::int16_t* spare, halftone::Grid<std::uint8_t> to) {
    for (int y = 0; y < to.height; ++y) {
        load_luma<0>(frame, y, spare);
        for (int x = 0; x < to.width; x += lanes) store(load(spare + x), to.row(y) + x);
    }
}

void read_colors(const Frame& frame, const std::array<halftone::Grid<std::uint8_t>, 3>& to) {
    const hn::ScalableTag<std::uint8_t> d;
    const auto step = static_cast<int>(hn::Lanes(d));
    const auto [width, height] = frame.format.size;
    for (int y = 0; y < height; ++y) {
        const std::uint8_t* pixels = frame.planes[0].row(y);
        const std::uint8_t* below = frame.planes[0].row(std::min(y + 1, height - 1));
        const std::array rows{to[0].row(y), to[1].row(y), to[2].row(y)};
        int x = 0;
        for (; x + step <= width; x += step) {
            for (int at = 0; at < 4 * step; at += 64) hwy::Prefetch(below + 4 * x + at);
            hn::Vec<decltype(d)> r, g, b, a;
            hn::LoadInterleaved4(d, pixels + 4 * x, r, g, b, a);
            hn::StoreU(r, d, rows[0] + x);
            hn::StoreU(g, d, rows[1] + x);
            hn::StoreU(b, d, rows[2] + x);
        }
        for (; x < width; ++x) {
            for (int c = 0; c < 3; ++c) rows[c][x] = pixels[4 * x + c];
        }
    }
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(read_luma);
HWY_EXPORT(read_colors);

halftone::Shades DotReader::luma(const Frame& frame, int scale) {
    const Size size = frame.format.size;
    if (!frame.format.is_rgb())
        return shrunk({frame.planes[0].data, size.width, size.height, frame.planes[0].stride}, scale, 0);
    sums_.resize(size.width + FramePool::padding);
    const auto pixels = pixels_[0].resized(size);
    HWY_DYNAMIC_DISPATCH(read_luma)(frame, reinterpret_cast<std::int16_t*>(sums_.data()), pixels);
    return shrunk(pixels, scale, 0);
}

std::array<halftone::Shades, 3> DotReader::colors(const Frame& frame, int scale) {
    const Size size = frame.format.size;
    const std::array pixels{pixels_[0].resized(size), pixels_[1].resized(size), pixels_[2].resized(size)};
    HWY_DYNAMIC_DISPATCH(read_colors)(frame, pixels);
    return {shrunk(pixels[0], scale, 0), shrunk(pixels[1], scale, 1), shrunk(pixels[2], scale, 2)};
}

// A dot at the right or bottom edge is the mean of the pixels that it has.
halftone::Shades DotReader::shrunk(halftone::Shades pixels, int scale, int channel) {
    if (scale == 1) return pixels;
    const int width = pixels.width;
    const auto dots = dots_[channel].resized(dots_in({width, pixels.height}, scale));
    for (int y = 0; y < dots.height; ++y) {
        const int rows = std::min(scale, pixels.height - y * scale);
        sums_.assign(dots.width * scale, 0);
        std::uint16_t* __restrict const sums = sums_.data();
        for (int i = 0; i < rows; ++i) {
            const std::uint8_t* __restrict row = pixels.row(y * scale + i);
            for (int x = 0; x < width; ++x) sums[x] += row[x];
        }
        const auto average = [&](int begin, int end, int columns) {
            // Exact, for sums below 2^20 and areas up to 2^12.
            const std::uint64_t reciprocal = (std::uint64_t{1} << 32) / (rows * columns) + 1;
            std::uint8_t* __restrict const to = dots.row(y);
            for (int x = begin; x < end; ++x) {
                std::uint32_t sum = rows * columns / 2;
                for (int i = 0; i < columns; ++i) sum += sums[x * scale + i];
                to[x] = static_cast<std::uint8_t>(sum * reciprocal >> 32);
            }
        };
        // Known widths unroll.
        scale == 2   ? average(0, width / 2, 2)
        : scale == 3 ? average(0, width / 3, 3)
                     : average(0, width / scale, scale);
        if (width % scale != 0) average(width / scale, dots.width, width % scale);
    }
    return dots;
}

}  // namespace gobo
#endif
