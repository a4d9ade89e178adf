#pragma once

#include "raw_format.hpp"

namespace gobo {

/// The reverse of unpack(): from a planar frame to NV12, YUYV or their kin. It writes nothing past a row.
void pack(const Frame& from, Packing packing, const std::array<Plane, 2>& to);

/// Copies pixels of four bytes, between RGBA and one of the packings from `rgba` to `bgrx`, in either
/// direction. With an x, the fourth byte becomes 255. The planes do not overlap.
void repack_rgb(Plane from, Packing packing, Size size, Plane to);

}  // namespace gobo
