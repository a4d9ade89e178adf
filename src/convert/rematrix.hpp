#pragma once

#include "host.hpp"

namespace gobo {

/// From one matrix and range to another without leaving YUV, which libswscale cannot do. Grey stays grey,
/// so new chroma depends on chroma alone, and the planes keep their subsampling.
Conversion rematrix(const FrameFormat& from, const ColorTags& to);

}  // namespace gobo
