// Compiled once for each SIMD target, hence Highway's kind of include guard.
#if defined(GOBO_HALFTONE_TRANSPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GOBO_HALFTONE_TRANSPOSE_INL
#undef GOBO_HALFTONE_TRANSPOSE_INL
#else
#define GOBO_HALFTONE_TRANSPOSE_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#include "gobo/halftone.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::halftone::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr int band_rows = 64;
inline constexpr int tile_steps = 32;

/// The bytes that a band's rows pass in `tile_steps` steps of the wavefront, with those of one step side
/// by side in runs of 16. That is the order in which transposing 16x16 blocks leaves them.
struct Tile {
    std::uint8_t* at(int step, int lane) { return &bytes[lane / 16][step % 16][step / 16 * 16 + lane % 16]; }

    alignas(64) std::uint8_t bytes[band_rows / 16][16][tile_steps];
};

/// Where a tile lies in a grid: row `top + lane` has reached x = `step - lane * skew`.
struct TilePlace {
    int top;
    int step;
    int skew;
};

/// Transposes each 16x16 block of 16 rows of `tile_steps` bytes.
template <class From, class To>
HWY_INLINE void transpose(From from, To to) {
#if HWY_TARGET == HWY_SCALAR
    for (int row = 0; row < 16; ++row) {
        for (int x = 0; x < tile_steps; ++x) to(x % 16)[x / 16 * 16 + row] = from(row)[x];
    }
#else
    const hn::CappedTag<std::uint8_t, tile_steps> d;
    for (int x = 0; x < tile_steps; x += static_cast<int>(hn::Lanes(d))) {
        // Four perfect shuffles swap the four bits of the row with those of the column.
        hn::Vec<decltype(d)> rows[2][16];
        for (int i = 0; i < 16; ++i) rows[0][i] = hn::LoadU(d, from(i) + x);
#pragma GCC unroll 4
        for (int round = 0; round < 4; ++round) {
            for (int i = 0; i < 8; ++i) {
                const auto* old = rows[round % 2];
                rows[1 - round % 2][2 * i] = hn::InterleaveLower(d, old[i], old[i + 8]);
                rows[1 - round % 2][2 * i + 1] = hn::InterleaveUpper(d, old[i], old[i + 8]);
            }
        }
        for (int i = 0; i < 16; ++i) hn::StoreU(rows[0][i], d, to(i) + x);
    }
#endif
}

/// Copies between a grid and a tile, in the direction that the grid's constness allows. What is outside
/// the grid is neither read nor written.
template <class Byte>
HWY_NOINLINE void move_tile(Grid<Byte> grid, TilePlace place, Tile& tile) {
    constexpr bool reading = std::is_const_v<Byte>;
    for (int first = 0; first < band_rows && place.top + first < grid.height; first += 16) {
        const int y = place.top + first;
        const int x = place.step - first * place.skew;
        const int last_x = x - 15 * place.skew;
        if (x + tile_steps <= 0 || last_x >= grid.width) continue;
        const auto in_tile = [&](int i) { return tile.bytes[first / 16][i]; };
        const bool inside = last_x >= 0 && x + tile_steps <= grid.width && y + 16 <= grid.height;
        std::uint8_t spare[16][tile_steps];
        Byte* const start = inside ? grid.row(y) + x : &spare[0][0];
        const std::ptrdiff_t stride = inside ? grid.stride - place.skew : tile_steps;
        const auto in_rows = [&](int i) { return start + i * stride; };
        if constexpr (!reading) transpose(in_tile, in_rows);
        if (reading && !inside) std::memset(spare, 0, sizeof spare);
        for (int i = 0; !inside && i < std::min(16, grid.height - y); ++i) {
            const int left = x - i * place.skew;
            const int begin = std::max(left, 0);
            const int count = std::min(left + tile_steps, grid.width) - begin;
            if (count <= 0) continue;
            if constexpr (reading) {
                std::memcpy(&spare[i][begin - left], grid.row(y + i) + begin, count);
            } else {
                std::memcpy(grid.row(y + i) + begin, &spare[i][begin - left], count);
            }
        }
        if constexpr (reading) transpose(in_rows, in_tile);
    }
}

}  // namespace gobo::halftone::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
