#pragma once

#include <functional>

#include "frame.hpp"

namespace gobo::test {

/// A frame whose pixel at (x, y) is paint(x, y); shared chroma comes from the top left pixel. Each plane
/// is an allocation of its own with no padding, so that a sanitizer sees any read past a picture's end.
Frame painted(const FrameFormat& format, const std::function<Rgba(int x, int y)>& paint);

Frame flat(const FrameFormat& format, Rgba color);

/// The stored values that apply at (x, y), with an alpha of 255 if the format has none.
Channels channels_at(const Frame& frame, int x, int y);

Rgba color_at(const Frame& frame, int x, int y);

/// The largest difference between stored values of two frames of one format.
int max_difference(const Frame& a, const Frame& b);

/// The largest difference in red, green, blue or alpha.
int color_distance(Rgba a, Rgba b);

}  // namespace gobo::test
