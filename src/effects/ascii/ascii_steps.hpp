#pragma once

#include <array>
#include <vector>

#include "ascii_plan.hpp"
#include "autolight/curves.hpp"
#include "kernel/rows.hpp"

// The CPU form of `ascii`. It makes two sweeps over the rows of cells: the first reads the input once, and
// the second, which needs the neighbours' votes, writes the output once. Both keep to a few rows at a time.

namespace gobo {

/// One value for each cell, kept as a plane so that cells too are worked on a vector at a time.
using CellPlane = Rows<std::int16_t>;

struct AsciiCells {
    CurveRows curves;
    /// These three are lit. The luma's rows reach past their ends.
    std::array<CellPlane, 4> mean;
    std::array<CellPlane, 3> tilt;
    CellPlane luma;
    /// The direction with most votes, and its lead. Cell row r is row r + 1, inside a border of no votes.
    CellPlane leader;
    CellPlane lead;
    /// These three are the memory of earlier frames.
    std::array<CellPlane, 3> held;
    std::array<CellPlane, 3> held_tilt;
    CellPlane stroke;
    std::array<CellPlane, 3> ink;
    std::array<CellPlane, 3> ground;
    CellPlane glyph;
    /// Only for views of samples: each one's place in the plan's view_colors.
    Rows<std::uint8_t> shown;
};

/// One thread's working rows.
struct AsciiScratch {
    Rows<std::int16_t> luma;
    Rows<std::int16_t> blur;
    Rows<std::int8_t> lines;
    Rows<std::uint8_t> tallies;
    Rows<std::int16_t> votes;
    Rows<std::uint16_t> sums;
    Rows<std::int32_t> totals;
    Rows<std::int16_t> lookups;
    Rows<std::int16_t> factors;
    Rows<std::uint8_t> bytes;
    LightScratch light;
};

/// The glyphs as they go into one plane of the output.
struct PlaneTiles {
    void fill(const AsciiPlan& plan, const FrameFormat& output, int plane);

    /// Bytes across, and rows.
    Size size;
    /// A row for each row of a tile, holding that row of every glyph.
    Rows<std::uint8_t> rows;
};

/// Steps 1 and 2 and the count of step 3, for cell rows `begin` to `end`: fills `leader` and `lead`.
/// Takes each row's means on the way, while its pixels are in cache.
void count_votes(const AsciiPlan& plan, const Frame& input, int begin, int end, AsciiCells& cells,
                 AsciiScratch& scratch);

/// Fills one row of `mean`, `tilt` and `luma`.
void take_means(const AsciiPlan& plan, const Frame& input, int row, AsciiCells& cells, AsciiScratch& scratch);

/// The rest of steps 3 and 4, and the choice of step 5: fills one row of all from `held` to `glyph`.
void choose_cells(const AsciiPlan& plan, int row, AsciiCells& cells, AsciiScratch& scratch);

/// Draws one row of cells into one plane.
void draw_cells(const AsciiPlan& plan, const PlaneTiles& tiles, const AsciiCells& cells, int row,
                const Frame& input, const Frame& output, int plane, AsciiScratch& scratch);

}  // namespace gobo
