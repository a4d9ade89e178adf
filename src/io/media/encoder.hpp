#pragma once

#include <functional>
#include <string>

#include "av.hpp"
#include "frame.hpp"

namespace gobo::media {

/// Throws an Error if this FFmpeg lacks it.
const AVCodec& require_encoder(const char* name);

/// Whether it takes frames only in a VA-API device's memory. Encoder uploads them, from NV12.
bool needs_upload(const AVCodec& codec);

/// Set up context(), open(), and then encode().
class Encoder {
public:
    explicit Encoder(const AVCodec& codec) : context_(allocated(avcodec_alloc_context3(&codec))) {}

    AVCodecContext& context() const { return *context_; }

    /// Takes the size, pixel format and colour tags of `model`.
    void expect(const AVFrame& model) const;

    /// For encoders that have no rate factor: 1 is the finest, 31 the coarsest.
    void set_quantizer(int step) const;

    /// `options` are "key=value,key=value".
    void open(const std::string& options = "") const;

    /// Gives `take` each packet that is ready. A null frame ends the stream.
    void encode(AVFrame* frame, const std::function<void(AVPacket&)>& take) const;

private:
    void make_device_frames() const;

    AvCodec context_;
};

}  // namespace gobo::media
