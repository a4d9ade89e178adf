#pragma once

#include <string>

#include "encoder.hpp"
#include "media.hpp"

namespace gobo::media {

enum class Wrapper { mp4, mov, mkv, webm, flv, mpegts, rtsp };

constexpr bool is_stream(Wrapper wrapper) {
    return wrapper >= Wrapper::flv;
}

/// FFmpeg's name for it.
const char* format_name(Wrapper wrapper);

/// An encoder, and how it is set up for one output.
class VideoCodec {
public:
    /// The one that the options name, or else the wrapper's default. Throws if they cannot be met.
    VideoCodec(Wrapper wrapper, const EncodeOptions& options, bool alpha);

    const AVCodec& codec() const { return *codec_; }
    bool keeps_alpha() const { return alpha_; }
    AVPixelFormat pixels_for(const FrameFormat& format) const;
    /// For a live run, no frame waits in the encoder, and a key frame comes every two seconds.
    void open(const Encoder& encoder, bool live) const;

    /// "libx264 crf 18".
    std::string describe() const;

private:
    void choose_crf(std::optional<double> wanted);

    const AVCodec* codec_;
    bool alpha_ = false;
    bool is_stream_ = false;
    /// Whether the bit rate is, with padding where the picture needs less.
    bool is_constant_ = false;
    std::optional<double> crf_;
    std::optional<std::int64_t> bitrate_;
};

}  // namespace gobo::media
