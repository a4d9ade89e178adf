#pragma once

#include "frame.hpp"

namespace gobo {

/// Turns and flips an RGB picture as its EXIF orientation, from 1 to 8, asks.
Frame make_upright(const Frame& picture, int orientation);

}  // namespace gobo
