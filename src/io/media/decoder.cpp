#include "decoder.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "compat.hpp"
#include "fail.hpp"
#include "text.hpp"

namespace gobo::media {
namespace {

/// Each thread holds frames of its own, about 10 MB at 1080p.
constexpr int most_threads = 4;

const AVCodec& find_decoder(const AVStream& video) {
    const AVCodecID id = video.codecpar->codec_id;
    const AVCodec* codec = nullptr;
    // FFmpeg's own VP8 and VP9 decoders ignore the alpha that Matroska stores beside each frame.
    const AVDictionaryEntry* alpha = av_dict_get(video.metadata, "alpha_mode", nullptr, 0);
    if (alpha != nullptr && std::string_view(alpha->value) == "1") {
        if (id == AV_CODEC_ID_VP8) codec = avcodec_find_decoder_by_name("libvpx");
        if (id == AV_CODEC_ID_VP9) codec = avcodec_find_decoder_by_name("libvpx-vp9");
    }
    if (codec == nullptr) codec = avcodec_find_decoder(id);
    if (codec == nullptr) fail("this FFmpeg has no decoder for its video ({})", avcodec_get_name(id));
    return *codec;
}

/// The matrix takes (x, y) to (m0 x + m3 y, m1 x + m4 y). Other angles go to the nearest quarter turn.
Orientation from_matrix(const std::int32_t* m) {
    if (std::llabs(m[1]) > std::llabs(m[0])) return {true, m[3] < 0, m[1] < 0};
    return {false, m[0] < 0, m[4] < 0};
}

Orientation orientation_of(const AVFrame& frame, const AVStream& video) {
    if (const std::int32_t* matrix = display_matrix(video)) return from_matrix(matrix);
    // H.264 and HEVC can say it in the stream, but on one frame only; players go by the container.
    const AVCodecID id = video.codecpar->codec_id;
    return id == AV_CODEC_ID_H264 || id == AV_CODEC_ID_HEVC ? Orientation{} : own_orientation(frame);
}

}  // namespace

int get_buffer_within_limits(AVCodecContext* context, AVFrame* frame, int flags) {
    if (std::max(context->width, context->height) > max_side) {
        av_log(context, AV_LOG_ERROR, "Picture size %dx%d is too large\n", context->width, context->height);
        return AVERROR(EINVAL);
    }
    return avcodec_default_get_buffer2(context, frame, flags);
}

Orientation own_orientation(const AVFrame& frame) {
    if (const AVFrameSideData* side = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX)) {
        return from_matrix(reinterpret_cast<const std::int32_t*>(side->data));
    }
    // For WebP and TIFF, older decoders pass on the EXIF number itself.
    const AVDictionaryEntry* exif = av_dict_get(frame.metadata, "Orientation", nullptr, 0);
    const long code = exif != nullptr ? std::strtol(exif->value, nullptr, 10) : 1;
    return {code >= 5 && code <= 8, code == 2 || code == 3 || code == 6 || code == 7,
            code == 3 || code == 4 || code == 7 || code == 8};
}

Decoder::Decoder(const Demuxer& demuxer, int threads)
    : container_(demuxer.container()), frame_time_(demuxer.rate().time_of(1)) {
    const AVCodec& codec = find_decoder(container_.video());
    context_.reset(allocated(avcodec_alloc_context3(&codec)));
    check(avcodec_parameters_to_context(context_.get(), container_.video().codecpar), "decode it");
    context_->pkt_timebase = tick_base;
    context_->max_pixels = decoder_pixel_limit;
    context_->thread_count = std::clamp(threads, 1, most_threads);
    // Each thread that takes whole frames delays them by one.
    if (container_.is_live()) context_->thread_type = FF_THREAD_SLICE;
    if (container_.holds_pictures()) {
        context_->thread_count = 1;
        context_->get_buffer2 = get_buffer_within_limits;
    }
    watch_for_damage(*context_, damaged_);
    check(avcodec_open2(context_.get(), &codec, nullptr), "decode it");
}

void Decoder::push(const AVPacket* packet) {
    // An empty packet would be taken for the end. In Theora and AVI it means "no change".
    if (packet != nullptr && packet->size == 0) return;
    flushing_ = packet == nullptr;
    errors_in_a_row_ = 0;
    if (avcodec_send_packet(context_.get(), packet) < 0) note_error();
}

std::optional<Picture> Decoder::pull() {
    // A decoder with threads reports each bad packet in turn, but a broken one could do so for ever.
    constexpr int most_errors = 64;
    while (!drained_) {
        AvFrame frame = new_frame();
        const int code = avcodec_receive_frame(context_.get(), frame.get());
        if (code == AVERROR(EAGAIN) || code == AVERROR_EOF || errors_in_a_row_ > most_errors) {
            if (!flushing_) return std::nullopt;
            drained_ = true;
        } else if (code < 0) {
            note_error();
        } else {
            check_frame_size(frame->width, frame->height);
            if (frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0)
                damaged_ = true;
            Picture picture = describe(std::move(frame));
            previous_.emplace(picture.pts, picture.end());
            if (container_.is_live()) return picture;
            std::optional<Picture> ready = std::exchange(held_, std::move(picture));
            if (!ready) continue;
            ready->duration = held_->pts - ready->pts;
            return ready;
        }
    }
    return std::exchange(held_, std::nullopt);
}

bool Decoder::take_damage() {
    const bool failed = std::exchange(failed_, false);
    return damaged_.exchange(false) || failed;
}

void Decoder::note_error() {
    check_logged_size();
    failed_ = true;
    ++errors_in_a_row_;
}

Picture Decoder::describe(AvFrame frame) const {
    AVStream& video = container_.video();
    frame->sample_aspect_ratio = av_guess_sample_aspect_ratio(&container_.context(), &video, frame.get());
    // OpenEXR holds linear light, which older decoders do not say.
    if (context_->codec_id == AV_CODEC_ID_EXR) frame->color_trc = AVCOL_TRC_LINEAR;
    Picture picture{.orientation = orientation_of(*frame, video), .duration = duration_of(*frame)};
    // A nominal duration may have been rounded down to milliseconds.
    if (picture.duration <= Ticks{} || abs(picture.duration - frame_time_) < 2 * rounding) {
        picture.duration = frame_time_;
    }
    if (frame->best_effort_timestamp == AV_NOPTS_VALUE) {
        picture.pts = previous_ ? previous_->second : Ticks{};
    } else {
        picture.pts = Ticks(frame->best_effort_timestamp);
        // AVI has decoding times alone, and a frame comes out with that of a later packet.
        if (container_.is("avi")) picture.pts -= context_->has_b_frames * frame_time_;
    }
    // Half steps let the true times catch up again.
    if (previous_ && picture.pts <= previous_->first) picture.pts = previous_->first + frame_time_ / 2;
    picture.frame = std::move(frame);
    return picture;
}

}  // namespace gobo::media
