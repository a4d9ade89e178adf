#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ascii_settings.hpp"
#include "mask.hpp"

namespace gobo {

/// A set of symbols that each cut a cell in two, for ink and ground. The cell is a grid of regions, and a
/// symbol's ink is some of them.
struct Mosaic {
    struct Symbol {
        char32_t code;
        /// A bit for each region, row by row.
        std::uint64_t ink;
    };

    Mosaic(AsciiSettings::Charset charset, Size cell_size);

    /// The pixel at which a column or row of regions begins.
    int left_of(int column) const { return (2 * column * cell.width + regions.width) / (2 * regions.width); }
    int top_of(int row) const { return (2 * row * cell.height + regions.height) / (2 * regions.height); }
    int area_of(int region) const;

    Mask mask_of(const Symbol& symbol) const;

    Size cell;
    Size regions;
    /// The first is the space. None is another's negative, and each differs little from the one before.
    std::vector<Symbol> symbols;
};

}  // namespace gobo
