#pragma once

#include <optional>
#include <utility>

#include "host.hpp"
#include "page.hpp"

namespace gobo::text {

/// The terminal columns that each cell of the grid takes.
int span_of(const CellGrid& grid);

/// Turns frames into pages. Each page lasts until the next call.
class Typesetter {
public:
    /// With `indexed`, every colour becomes the nearest of the 256.
    Typesetter(Host& host, bool indexed) : host_(host), indexed_(indexed) {}

    /// The grid as `tiles` columns and rows; each tile is the cell under its centre.
    const Page& characters(const CellGrid& grid, Size tiles);

    /// The frame scaled to `pixels`, two to a tile. Below an odd last row lies the page's own colour.
    const Page& half_blocks(const Frame& frame, Size pixels);

private:
    Color color_of(Rgba color) const;
    Frame to_rgb(const Frame& frame, Size pixels);

    Host& host_;
    bool indexed_;
    Page page_;
    std::vector<int> source_columns_;
    /// What `conversion_` goes from and to.
    std::optional<std::pair<FrameFormat, FrameFormat>> formats_;
    Conversion conversion_;
};

}  // namespace gobo::text
