#pragma once

#include "gobo/halftone.hpp"

namespace gobo::halftone {

/// A colour's place in a space, scaled so that black and white are `place_span` apart. Whole numbers make
/// every machine agree on what is nearest.
using Place = std::array<std::int16_t, 3>;
inline constexpr int place_span = 8160;

Place place_of(Color color, Space space);

/// Exact nearest-colour search.
class ColorSearch {
public:
    ColorSearch(const Palette& palette, Space space);

    /// The first one, at a tie.
    int nearest(Color color) const;

private:
    Space space_;
    std::array<std::vector<std::int16_t>, 3> axes_;
};

}  // namespace gobo::halftone
