#pragma once

#include "byte_plane.hpp"
#include "params.hpp"

// Makes and changes masks: planes in which 255 selects a pixel.

namespace gobo {

/// Antialiased. The place and size are shares of the mask's.
void draw_ellipse(PlaneView mask, Point center, Point size);
void draw_rect(PlaneView mask, Point center, Point size);

/// Rises from 0 at `low` to 255 at `high`. These two may work in place.
void stretch_levels(PlaneView from, PlaneView to, int low, int high);
void invert_mask(PlaneView from, PlaneView to);

/// Dilates by an octagon of this radius, or below 0 erodes.
void grow_mask(PlaneView mask, int radius, BytePlane& room);

/// Makes each tile all in or all out. `selected` has a byte for each tile, row by row. With `holds`, a tile
/// that it has as selected needs less to stay so.
void snap_to_tiles(PlaneView from, PlaneView to, Size tile, bool holds, std::vector<std::uint8_t>& selected);

}  // namespace gobo
