#pragma once

#include <optional>

#include "av.hpp"
#include "frame.hpp"

/// Between Gobo's frames and FFmpeg's.
namespace gobo::media {

AVPixelFormat pixel_format(const FrameFormat& format);
AVColorSpace color_space(Matrix matrix);
AVColorRange color_range(Range range);

/// yuvj420p and its kin are plain formats that also say "full range". Gives the plain one.
AVPixelFormat without_range(AVPixelFormat format);

/// The layout that loses the least of `format`.
Layout nearest_layout(AVPixelFormat format);

bool has_alpha(AVPixelFormat format);

/// A frame that shares the pixels of `picture`, which must be in `format`.
Frame wrap(AvFrame picture, const FrameFormat& format);

/// The other way round, with the colour tags and without the timestamps.
AvFrame wrap(const Frame& frame);

}  // namespace gobo::media
