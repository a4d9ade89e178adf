#pragma once

#include "frame.hpp"

namespace gobo {

/// The conversions that a plan asks of the CPU: YUV to 4:4:4 or RGB, and RGB to 4:2:0. Shared chroma is
/// repeated and averaged just as on the GPU, so that both back ends see the same pixels.
Frame reformat(const Frame& frame, const FrameFormat& to, FramePool& pool);

}  // namespace gobo
