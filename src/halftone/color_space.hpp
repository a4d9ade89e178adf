#pragma once

#include "gobo/halftone.hpp"

namespace gobo::halftone {

/// A colour's place in a space, scaled so that black and white are `place_span` apart. Whole numbers make
/// every machine agree on what is nearest.
using ColorPoint = std::array<std::int16_t, 3>;
inline constexpr int place_span = 8160;

ColorPoint color_point(Color color, Space space);

}  // namespace gobo::halftone
