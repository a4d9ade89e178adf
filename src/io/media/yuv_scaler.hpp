#pragma once

#include "host.hpp"

namespace gobo::media {

/// Whether its last samples of chroma reach past the picture. libswscale would stretch or squeeze them to
/// fit.
inline bool has_partial_chroma(const FrameFormat& format) {
    const Size shared = format.subsampling(1);
    return format.size.width % shared.width != 0 || format.size.height % shared.height != 0;
}

enum class YuvFilter { bilinear, bicubic };

/// Scales YUV to any size and layout with the same tags. With alpha, only the layout may change. zimg does
/// that two to three times as fast as libswscale.
Conversion make_yuv_scaler(const FrameFormat& from, const FrameFormat& to, YuvFilter filter);

}  // namespace gobo::media
