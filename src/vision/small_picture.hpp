#pragma once

#include "byte_plane.hpp"

namespace gobo::vision {

/// A frame at the model's size, as planes of Y, Cb and Cr, or of R, G and B.
struct SmallPicture {
    Size size() const { return planes[0].view().size; }
    const std::uint8_t* row(int plane, int y) const { return planes.at(plane).view().row(y); }

    std::array<BytePlane, 3> planes;
    /// What brings a dim picture up to a usual exposure; 1 or more.
    float gain = 1;
};

}  // namespace gobo::vision
