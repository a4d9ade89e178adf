#pragma once

#include <optional>
#include <span>

#include "av.hpp"
#include "frame.hpp"

namespace gobo::media {

/// Decodes a camera's JPEG frames. FFmpeg knows the quirks of more cameras, and libjpeg-turbo is faster. So
/// FFmpeg decodes the first frame, and any that is damaged or is not like the last plain one.
class MjpegDecoder {
public:
    MjpegDecoder();

    /// Null if these bytes hold no picture.
    AvFrame operator()(std::span<const std::uint8_t> bytes);

private:
    AvFrame with_ffmpeg(std::span<const std::uint8_t> bytes);
    AvFrame with_turbojpeg(std::span<const std::uint8_t> bytes);

    AvCodec codec_;
    std::unique_ptr<void, int (*)(void*)> turbojpeg_;
    /// Of the last frame, if that was full-range 4:2:2 or 4:2:0 of an even size, with square pixels.
    std::optional<FrameFormat> plain_;
    FramePool frames_;
};

}  // namespace gobo::media
