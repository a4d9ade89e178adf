#pragma once

#include <span>

#include "ascii_plan.hpp"
#include "kernel/rows.hpp"
#include "thread_pool.hpp"

namespace gobo {

/// Gives each cell the symbol and two colours that are nearest to its pixels, by least squares. The colours
/// of a symbol are the means under its ink and its ground, and the best symbol is the one with the largest
///
///     Σ over the channels of (Σ over the ink of (pixel − the cell's mean))² / (ink's area · ground's area)
///
/// A cell keeps what it had while that fits nearly as well, within the plan's `deadband`. Pixels past the
/// picture's border repeat the border.
class MosaicFitter {
public:
    explicit MosaicFitter(ThreadPool& threads) : threads_(threads), scratch_(threads.size()) {}

    void forget() { held_.clear(); }
    void fit(const AsciiPlan& plan, const Mosaic& mosaic, const Frame& input, std::span<CellChoice> choices);

    /// What the search needs of each symbol.
    struct Step {
        /// The regions that its ink gains from the symbol before, and those that it loses.
        std::uint64_t gained;
        std::uint64_t lost;
        int area;
        /// 2¹⁹ / sqrt(ink's area · ground's area), or 0 if either is empty.
        int weight;
    };

    struct Scratch {
        Rows<std::uint16_t> columns;
        Rows<std::int32_t> sums;
    };

private:
    ThreadPool& threads_;
    std::vector<Scratch> scratch_;
    std::vector<Step> steps_;
    /// In the picture's own colours.
    std::vector<CellChoice> held_;
};

}  // namespace gobo
