#pragma once

#include "density_grid.hpp"

namespace gobo::halftone {

/// One grid cannot suit every shade of a map. Where few of its cells are marked, diffusion lines the points
/// up in rows, and where many are, they touch. This pushes such points apart, toward the spacing of their own
/// shade.
void relax(std::vector<Point>& points, Shades map, const DensityGrid& grid, std::uint64_t seed);

}  // namespace gobo::halftone
