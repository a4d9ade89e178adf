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
        const std::uint64_t* word = bits_.data();
        for (int y = 0; word != bits_.data() + bits_.size(); ++y) {
            for (int x = 0; x < 64 * words_; x += 64) {
                for (std::uint64_t bits = *word++; bits != 0; bits &= bits - 1) {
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
    /// In a row.
    int words_;
    std::vector<std::uint64_t> bits_;
    std::int64_t marked_ = 0;
    std::int64_t surplus_ = 0;
    std::int64_t phase_ = 0;
};

}  // namespace gobo::halftone
