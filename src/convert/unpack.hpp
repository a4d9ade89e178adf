#pragma once

#include <optional>

#include "raw_format.hpp"

namespace gobo {

/// The planar layout of a packing whose samples take turns: NV12, YUYV and their kin.
constexpr std::optional<Layout> unpacked_layout(Packing packing) {
    if (packing == Packing::nv12 || packing == Packing::nv21) return Layout::yuv420;
    if (packing == Packing::yuyv || packing == Packing::uyvy) return Layout::yuv422;
    return std::nullopt;
}

/// Sorts such samples into a pool's frame of that layout. Unlike libswscale it never reads past a row, so
/// `from` may be a device's own buffer.
void unpack(Packing packing, const std::array<Plane, 2>& from, const Frame& to);

}  // namespace gobo
