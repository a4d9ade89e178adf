#include <algorithm>
#include <cstring>

#include "ascii_steps.hpp"
#include "kernel/fixed_point.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ascii/ascii_draw_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "kernel/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

/// Lays one row of each cell's glyph side by side. Copies are of a fixed size and may run long; the next
/// cell's copy then covers the excess.
template <int Chunk>
HWY_INLINE void gather(const std::uint8_t* tile_row, int width, const std::int16_t* glyphs, int count,
                       std::uint8_t* HWY_RESTRICT line) {
#pragma GCC unroll 4
    for (int cell = 0; cell < count; ++cell) {
        int x = 0;
        do {
            std::memcpy(line + cell * width + x, tile_row + glyphs[cell] * width + x, Chunk);
        } while ((x += Chunk) < width);
    }
}

void gather_row(const std::uint8_t* tile_row, int width, const std::int16_t* glyphs, int count,
                std::uint8_t* line) {
    switch (width) {
        case 4: return gather<4>(tile_row, 4, glyphs, count, line);
        case 8: return gather<8>(tile_row, 8, glyphs, count, line);
        default: return gather<32>(tile_row, width, glyphs, count, line);
    }
}

/// Gives each byte of a row of pixels its blend factor, from the background toward its cell's ink.
void spread_factors(const AsciiPlan& plan, const AsciiCells& cells, int row, int plane, int width,
                    std::int16_t* HWY_RESTRICT factors) {
    const int columns = plan.grid.width;
    if (plan.format.is_rgb()) {
        for (int cell = 0; cell < columns; ++cell) {
            std::array<std::int16_t, 4> pixel{0, 0, 0, blend_factor(0, 255)};
            for (int c = 0; c < 3; ++c)
                pixel[c] =
                    static_cast<std::int16_t>(blend_factor(plan.background[c], cells.ink[c][row][cell]));
            for (int x = 0; x < width; x += 4)
                std::memcpy(factors + cell * width + x, pixel.data(), sizeof pixel);
        }
    } else if (plane == 3) {
        std::fill_n(factors, columns * width, blend_factor(0, 255));
    } else {
        const hn::CappedTag<std::int16_t, 8> d;
        const std::int16_t* inks = cells.ink[plane][row];
        const int background = plan.background[plane];
        for (int cell = 0; cell < columns; ++cell) {
            const auto factor = hn::Set(d, static_cast<std::int16_t>(blend_factor(background, inks[cell])));
            int x = 0;
            do {
                hn::StoreU(factor, d, factors + cell * width + x);
            } while ((x += static_cast<int>(hn::Lanes(d))) < width);
        }
    }
}

template <int Stride>
void scale_alpha(const std::uint8_t* HWY_RESTRICT by, int count, std::uint8_t* HWY_RESTRICT alpha) {
    for (int x = Stride - 1; x < count; x += Stride)
        alpha[x] = static_cast<std::uint8_t>((alpha[x] * by[x] + 127) / 255);
}

void draw_row(const AsciiPlan& plan, const PlaneTiles& tiles, const AsciiCells& cells, int row,
              const Frame& input, const Frame& output, int plane, AsciiScratch& scratch) {
    const bool rgb = plan.format.is_rgb();
    const auto [width, height] = output.format.plane_size(plane);
    const int longest = plan.grid.width * plan.cell.width * (rgb ? 4 : 1);
    scratch.factors.resize(longest, 2);
    scratch.bytes.resize(longest, 1);
    std::int16_t* factors = scratch.factors[0];
    std::int16_t* backgrounds = scratch.factors[1];
    std::uint8_t* line = scratch.bytes[0];
    spread_factors(plan, cells, row, plane, tiles.size.width, factors);

    // Alpha is blended like the rest, from 0 toward 255 by the tile's own alpha. The pattern repeats
    // within `period` bytes, which is a whole number of vectors too.
    constexpr int period = std::max(lanes, 4);
    for (int x = 0; x < period; ++x) {
        const int channel = rgb ? x % 4 : plane;
        backgrounds[x] = channel == 3 ? 0 : plan.background[channel];
    }

    const int top = row * tiles.size.height;
    for (int y = top; y < std::min(top + tiles.size.height, height); ++y) {
        gather_row(tiles.rows[y - top], tiles.size.width, cells.glyph[row], plan.grid.width, line);
        std::uint8_t* HWY_RESTRICT pixels = output.planes[plane].row(y);
        const std::uint8_t* ahead = output.planes[plane].row(std::min(y + 2, height - 1));
#pragma GCC unroll 2
        for (int x = 0; x < width; x += lanes) {
            hwy::Prefetch(ahead + x);
            store(load(backgrounds + (lanes < period ? x % period : 0)) +
                      mul_q15(load(line + x), load(factors + x)),
                  pixels + x);
        }
        if (input.format.alpha && rgb) scale_alpha<4>(input.planes[0].row(y), width, pixels);
        if (input.format.alpha && plane == 3) scale_alpha<1>(input.planes[3].row(y), width, pixels);
    }
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(draw_row);

void PlaneTiles::fill(const AsciiPlan& plan, const FrameFormat& output, int plane) {
    const Size shared = output.subsampling(plane);
    const Size samples{plan.cell.width / shared.width, plan.cell.height / shared.height};
    const int channels = output.is_rgb() ? 4 : 1;
    const int count = static_cast<int>(plan.weights.size());
    size = {samples.width * channels, samples.height};
    rows.resize(size.width * count, size.height);
    for (int glyph = 0; glyph < count; ++glyph) {
        const Mask& weights = (plane == 0 ? plan.weights : plan.chroma_weights)[glyph];
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) {
                const bool alpha = plane == 3 || x % channels == 3;
                rows[y][glyph * size.width + x] = (alpha ? plan.alphas[glyph] : weights).at(x / channels, y);
            }
        }
    }
}

void draw_cells(const AsciiPlan& plan, const PlaneTiles& tiles, const AsciiCells& cells, int row,
                const Frame& input, const Frame& output, int plane, AsciiScratch& scratch) {
    HWY_DYNAMIC_DISPATCH(draw_row)(plan, tiles, cells, row, input, output, plane, scratch);
}

}  // namespace gobo
#endif
