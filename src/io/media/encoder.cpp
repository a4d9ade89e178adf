#include "encoder.hpp"

#include "fail.hpp"

namespace gobo::media {

const AVCodec& require_encoder(const char* name) {
    const AVCodec* codec = avcodec_find_encoder_by_name(name);
    if (codec == nullptr)
        fail("this FFmpeg has no {} encoder; install a full build, or choose another format", name);
    return *codec;
}

void Encoder::expect(const AVFrame& model) const {
    context_->width = model.width;
    context_->height = model.height;
    context_->pix_fmt = static_cast<AVPixelFormat>(model.format);
    context_->sample_aspect_ratio = {1, 1};
    context_->field_order = AV_FIELD_PROGRESSIVE;
    context_->colorspace = model.colorspace;
    context_->color_range = model.color_range;
    context_->color_primaries = model.color_primaries;
    context_->color_trc = model.color_trc;
}

void Encoder::set_quantizer(int step) const {
    context_->flags |= AV_CODEC_FLAG_QSCALE;
    context_->global_quality = step * FF_QP2LAMBDA;
}

void Encoder::open(const std::string& options) const {
    capture_media_log();
    Dictionary dictionary(options);
    // A context that fails to open forgets its codec.
    const char* name = context_->codec->name;
    if (const int code = avcodec_open2(context_.get(), nullptr, dictionary.address()); code < 0) {
        fail("the {} encoder cannot start: {}; choose another --codec or --size", name, logged_reason(code));
    }
}

void Encoder::encode(AVFrame* frame, const std::function<void(AVPacket&)>& take) const {
    if (frame != nullptr) frame->quality = context_->global_quality;
    int code = avcodec_send_frame(context_.get(), frame);
    const AvPacket packet = new_packet();
    while (code >= 0 && (code = avcodec_receive_packet(context_.get(), packet.get())) >= 0) take(*packet);
    if (code != AVERROR(EAGAIN) && code != AVERROR_EOF) {
        fail("the {} encoder failed: {}", context_->codec->name, error_text(code));
    }
}

}  // namespace gobo::media
