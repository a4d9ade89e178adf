#pragma once

#include "host.hpp"

namespace gobo::media {

enum class YuvFilter { bilinear, bicubic };

/// Scales opaque YUV to any size and layout with the same tags. zimg does that two to three times as fast as
/// libswscale.
Conversion make_yuv_scaler(const FrameFormat& from, const FrameFormat& to, YuvFilter filter);

}  // namespace gobo::media
