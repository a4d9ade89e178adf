#pragma once

#include "color_space.hpp"

namespace gobo::halftone {

/// Exact nearest-colour search.
class ColorSearch {
public:
    /// Each axis is filled up to a multiple of this with the first colour, so that it is whole vectors.
    static constexpr int block = 16;

    ColorSearch(const Palette& palette, Space space);

    /// At a tie, the lightest, so that the order of the palette does not matter.
    int nearest(Color color) const;

private:
    Space space_;
    /// The index of each place along the axes.
    std::vector<int> order_;
    std::array<std::vector<std::int32_t>, 3> axes_;
};

}  // namespace gobo::halftone
