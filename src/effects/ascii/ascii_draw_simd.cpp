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
/// cell's copy then covers the excess. If `line` were restricted, g++ 12 would take it to be aligned for each
/// cell.
template <int Chunk>
HWY_INLINE void gather(const std::uint8_t* tile_row, int width, const std::int16_t* glyphs, int count,
                       std::uint8_t* line) {
#pragma GCC unroll 4
    for (int cell = 0; cell < count; ++cell)
        std::memcpy(line + cell * width, tile_row + glyphs[cell] * width, Chunk);
}

void gather_row(const std::uint8_t* tile_row, int width, const std::int16_t* glyphs, int count,
                std::uint8_t* line) {
    switch (width) {
        case 3: return gather<4>(tile_row, 3, glyphs, count, line);
        case 4: return gather<4>(tile_row, 4, glyphs, count, line);
        case 5: return gather<8>(tile_row, 5, glyphs, count, line);
        case 6: return gather<8>(tile_row, 6, glyphs, count, line);
        case 7: return gather<8>(tile_row, 7, glyphs, count, line);
        case 8: return gather<8>(tile_row, 8, glyphs, count, line);
        default: break;
    }
    if (width <= 16) return gather<16>(tile_row, width, glyphs, count, line);
    if (width <= 32) return gather<32>(tile_row, width, glyphs, count, line);
    for (int cell = 0; cell < count; ++cell)
        std::memcpy(line + cell * width, tile_row + glyphs[cell] * width, width);
}

/// Repeats each cell's value for each of its samples.
template <int Width>
HWY_INLINE void spread(const std::int16_t* values, int width, int count, std::int16_t* HWY_RESTRICT samples) {
    if constexpr (Width != 0) {
        for (int cell = 0; cell < count; ++cell) {
            for (int x = 0; x < Width; ++x) samples[cell * Width + x] = values[cell];
        }
    } else if (const hn::CappedTag<std::int16_t, 8> d; width <= static_cast<int>(hn::Lanes(d))) {
#pragma GCC unroll 4
        for (int cell = 0; cell < count; ++cell)
            hn::StoreU(hn::Set(d, values[cell]), d, samples + cell * width);
    } else {
        for (int cell = 0; cell < count; ++cell) {
            int x = 0;
            do {
                hn::StoreU(hn::Set(d, values[cell]), d, samples + cell * width + x);
            } while ((x += static_cast<int>(hn::Lanes(d))) < width);
        }
    }
}

void spread_row(const std::int16_t* values, int width, int count, std::int16_t* samples) {
    switch (width) {
        case 4: return spread<4>(values, 4, count, samples);
        case 8: return spread<8>(values, 8, count, samples);
        default: return spread<0>(values, width, count, samples);
    }
}

/// Gives each byte of a row of pixels its cell's ground, and its blend factor from there toward the ink.
/// Alpha is blended like the rest, from 0 toward 255 by the tile's own alpha.
void spread_colors(const AsciiPlan& plan, const AsciiCells& cells, int row, int plane, int width,
                   const Rows<std::int16_t>& rows) {
    const int columns = plan.grid.width;
    std::int16_t* HWY_RESTRICT factors = rows[0];
    std::int16_t* HWY_RESTRICT grounds = rows[1];
    if (plan.format.is_rgb()) {
        for (int cell = 0; cell < columns; ++cell) {
            std::array<std::int16_t, 4> factor{0, 0, 0, gobo::blend_factor(0, 255)};
            std::array<std::int16_t, 4> ground{};
            for (int c = 0; c < 3; ++c) {
                ground[c] = cells.ground[c][row][cell];
                factor[c] = static_cast<std::int16_t>(gobo::blend_factor(ground[c], cells.ink[c][row][cell]));
            }
            for (int x = 0; x < width; x += 4) {
                std::memcpy(factors + cell * width + x, factor.data(), sizeof factor);
                std::memcpy(grounds + cell * width + x, ground.data(), sizeof ground);
            }
        }
    } else if (plane == 3) {
        std::fill_n(factors, columns * width, gobo::blend_factor(0, 255));
        std::fill_n(grounds, columns * width, 0);
    } else {
        for (int x = 0; x < columns; x += lanes)
            store(blend_factor(load(cells.ground[plane][row] + x), load(cells.ink[plane][row] + x)),
                  rows[2] + x);
        spread_row(rows[2], width, columns, factors);
        // Without a fill, every ground is the same.
        if (plan.fill == 0 && !plan.is_mosaic)
            return void(std::fill_n(grounds, columns * width, plan.background[plane]));
        spread_row(cells.ground[plane][row], width, columns, grounds);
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
    scratch.factors.resize(longest, 3);
    scratch.bytes.resize(longest, 1);
    const std::int16_t* factors = scratch.factors[0];
    const std::int16_t* grounds = scratch.factors[1];
    std::uint8_t* line = scratch.bytes[0];
    spread_colors(plan, cells, row, plane, tiles.size.width, scratch.factors);

    const int top = row * tiles.size.height;
    for (int y = top; y < std::min(top + tiles.size.height, height); ++y) {
        gather_row(tiles.rows[y - top], tiles.size.width, cells.glyph[row], plan.grid.width, line);
        std::uint8_t* HWY_RESTRICT pixels = output.planes[plane].row(y);
        const std::uint8_t* ahead = output.planes[plane].row(std::min(y + 2, height - 1));
#pragma GCC unroll 2
        for (int x = 0; x < width; x += lanes) {
            hwy::Prefetch(ahead + x);
            store(load(grounds + x) + mul_q15(load(line + x), load(factors + x)), pixels + x);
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
