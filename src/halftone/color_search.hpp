#pragma once

#include "color_space.hpp"

namespace gobo::halftone {

/// Exact nearest-colour search.
class ColorSearch {
public:
    /// Each axis is filled up to a multiple of this with the first colour, so that it is whole vectors.
    static constexpr int block = 16;

    ColorSearch(const Palette& palette, Space space);

    /// The first one, at a tie.
    int nearest(Color color) const;

private:
    Space space_;
    std::array<std::vector<std::int32_t>, 3> axes_;
};

}  // namespace gobo::halftone
