#pragma once

#include "plane.hpp"

namespace gobo::halftone {

/// A map at the resolution at which it is dithered, and brightened if it is dim.
struct DensityGrid {
    /// The edge cells are repeated so far out, to the sides and above, so that the diffusion is in its
    /// stride when it reaches the map and loses no error at its edges.
    static constexpr int margin = 24;

    /// The grid at which `count` points lie neither so thinly that diffusion draws worms, nor so thickly
    /// that they touch.
    static DensityGrid for_count(Shades map, int count);

    /// One cell for each pixel.
    static DensityGrid of(Shades map);

    /// With the margins.
    Plane<std::uint8_t> shades;
    int columns = 0;
    int rows = 0;
    /// Of the shades, without the margins.
    double sum = 0;
    /// What the map's shades have been multiplied by.
    double gain = 1;
};

}  // namespace gobo::halftone
