#pragma once

#include "frame.hpp"

namespace gobo {

/// Gives each pixel of `to` the one under its middle in `from`. The formats differ only in size.
/// libswscale's own nearest neighbour takes RGB through YUV, which moves one value in eight by a level.
void scale_nearest(const Frame& from, const Frame& to);

}  // namespace gobo
