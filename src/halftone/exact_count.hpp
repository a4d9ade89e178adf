#pragma once

#include <bit>

#include "density_grid.hpp"

namespace gobo::halftone {

/// Dithers a grid so that exactly `count` of its cells are marked, none of them black.
class Marks {
public:
    Marks(const DensityGrid& grid, int count, const ScatterOptions& options);

    /// Calls visit(column, row) for each, in raster order.
    template <class Visit>
    void for_each(Visit visit) const {
        // The dither has a few too many, which are left out at even intervals.
        std::int64_t debt = phase_;
        for (int y = 0; y < rows_; ++y) {
            const std::uint8_t* row = levels_.view().row(DensityGrid::margin + y) + DensityGrid::margin;
            for (int x = 0; x < columns_; x += 64) {
                std::uint64_t bits = packed(row + x);
                if (columns_ - x < 64) bits &= (std::uint64_t{1} << (columns_ - x)) - 1;
                for (; bits != 0; bits &= bits - 1) {
                    debt += surplus_;
                    if (debt < marked_) {
                        visit(x + std::countr_zero(bits), y);
                    } else {
                        debt -= marked_;
                    }
                }
            }
        }
    }

private:
    /// 64 levels of 0 or 1, as bits.
    static std::uint64_t packed(const std::uint8_t* levels) {
        static_assert(std::endian::native == std::endian::little);
        std::uint64_t bits = 0;
        for (int i = 0; i < 64; i += 8) {
            std::uint64_t word = 0;
            std::memcpy(&word, levels + i, sizeof word);
            bits |= ((word & 0x0101010101010101) * 0x0102040810204080 >> 56) << i;
        }
        return bits;
    }

    int columns_;
    int rows_;
    Plane<std::uint8_t> levels_;
    std::int64_t marked_ = 0;
    std::int64_t surplus_ = 0;
    std::int64_t phase_ = 0;
};

}  // namespace gobo::halftone
