#pragma once

#include <optional>

#include "host.hpp"
#include "raw_format.hpp"

namespace gobo {

/// Makes the step that changes the size or the layout, for which each host has a library of its own.
using ScalerFactory = Conversion (*)(const FrameFormat& from, const FrameFormat& to);

/// The steps of Host::conversion(): alpha is laid over black, YUV changes its matrix, and the scaler does the
/// rest.
Conversion plan_conversion(const FrameFormat& from, const FrameFormat& to, ScalerFactory make_scaler);

/// The conversions that a plan asks of the CPU: YUV to 4:4:4 or RGB, and RGB to 4:2:0 or 4:4:4. Shared chroma
/// is repeated and averaged just as on the GPU, so that both back ends see the same pixels.
Frame reformat(const Frame& frame, const FrameFormat& to, FramePool& pool);

/// From one matrix and range to another without leaving YUV, which libswscale cannot do. Grey stays grey,
/// so new chroma depends on chroma alone, and the planes keep their subsampling.
Conversion rematrix(const FrameFormat& from, const ColorTags& to);

/// Gives each pixel of `to` the one under its middle in `from`. The formats differ only in size.
/// libswscale's own nearest neighbour takes RGB through YUV, which moves one value in eight by a level.
void scale_nearest(const Frame& from, const Frame& to);

/// Turns and flips an RGB picture as its EXIF orientation, from 1 to 8, asks.
Frame make_upright(const Frame& picture, int orientation);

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
