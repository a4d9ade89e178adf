#pragma once

#include <vector>

#include "frame.hpp"
#include "gobo/halftone.hpp"

namespace gobo {

struct DensityMap {
    /// The luma of an RGB picture, inverted and then stretched from black to white if so asked. What is
    /// transparent is black either way.
    static DensityMap of(const Frame& picture, bool invert, bool normalize);

    /// No smaller either way, with hard edges: a pixel that touches a black one is black.
    DensityMap enlarged(Size to) const;

    halftone::Shades grid() const { return {shades.data(), size.width, size.height}; }

    Size size;
    std::vector<std::uint8_t> shades;
};

}  // namespace gobo
