#pragma once

#include <string_view>

#include "kernel/color_table.hpp"

namespace gobo {

/// Reads a .cube file as Adobe or DaVinci Resolve writes it: a 1D table, a 3D one, or the first and then the
/// second. Throws an Error that names the line.
ColorTable parse_cube(std::string_view text);

}  // namespace gobo
