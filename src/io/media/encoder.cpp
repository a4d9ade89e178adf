#include "encoder.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
}

#include "compat.hpp"
#include "fail.hpp"
#include "stream.hpp"

namespace gobo::media {

const AVCodec& require_encoder(const char* name) {
    const AVCodec* codec = avcodec_find_encoder_by_name(name);
    if (codec == nullptr)
        fail("this FFmpeg has no {} encoder; install a full build, or choose another format", name);
    return *codec;
}

bool needs_upload(const AVCodec& codec) {
    const AVPixelFormat* formats = pixel_formats(codec);
    return formats != nullptr && formats[0] == AV_PIX_FMT_VAAPI && formats[1] == AV_PIX_FMT_NONE;
}

void Encoder::make_device_frames() const {
    // The context frees both.
    int code = av_hwdevice_ctx_create(&context_->hw_device_ctx, AV_HWDEVICE_TYPE_VAAPI, nullptr, nullptr, 0);
    if (code >= 0) {
        context_->hw_frames_ctx = allocated(av_hwframe_ctx_alloc(context_->hw_device_ctx));
        auto& frames = *reinterpret_cast<AVHWFramesContext*>(context_->hw_frames_ctx->data);
        frames.format = AV_PIX_FMT_VAAPI;
        frames.sw_format = std::exchange(context_->pix_fmt, AV_PIX_FMT_VAAPI);
        frames.width = context_->width;
        frames.height = context_->height;
        code = av_hwframe_ctx_init(context_->hw_frames_ctx);
    }
    if (code < 0)
        fail<EncoderUnavailable>(
            "the {} encoder finds no VA-API device that takes these frames; choose another --codec",
            context_->codec->name);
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
    if (needs_upload(*context_->codec)) make_device_frames();
    Dictionary dictionary(options);
    // A context that fails to open forgets its codec.
    const char* name = context_->codec->name;
    if (const int code = avcodec_open2(context_.get(), nullptr, dictionary.address()); code < 0) {
        fail<EncoderUnavailable>("the {} encoder cannot start: {}; choose another --codec{}", name,
                                 logged_reason(code), code == AVERROR(EPERM) ? "" : " or --size");
    }
}

void Encoder::encode(AVFrame* frame, const std::function<void(AVPacket&)>& take) const {
    if (frame != nullptr) frame->quality = context_->global_quality;
    int code = 0;
    AvFrame uploaded;
    if (frame != nullptr && context_->hw_frames_ctx != nullptr) {
        uploaded = new_frame();
        code = av_hwframe_get_buffer(context_->hw_frames_ctx, uploaded.get(), 0);
        if (code >= 0) code = av_hwframe_transfer_data(uploaded.get(), frame, 0);
        if (code >= 0) code = av_frame_copy_props(uploaded.get(), frame);
    }
    if (code >= 0) code = avcodec_send_frame(context_.get(), uploaded ? uploaded.get() : frame);
    const AvPacket packet = new_packet();
    while (code >= 0 && (code = avcodec_receive_packet(context_.get(), packet.get())) >= 0) take(*packet);
    if (code != AVERROR(EAGAIN) && code != AVERROR_EOF) {
        fail("the {} encoder failed: {}", context_->codec->name, error_text(code));
    }
}

}  // namespace gobo::media
