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

const AVCodec& find_decoder(const Container& container) {
    const AVStream& video = container.video();
    const AVCodecID id = video.codecpar->codec_id;
    const AVCodec* codec = nullptr;
    // FFmpeg's own VP8 and VP9 decoders ignore the alpha that Matroska stores beside each frame.
    const AVDictionaryEntry* alpha = av_dict_get(video.metadata, "alpha_mode", nullptr, 0);
    if (alpha != nullptr && std::string_view(alpha->value) == "1") {
        if (id == AV_CODEC_ID_VP8) codec = avcodec_find_decoder_by_name("libvpx");
        if (id == AV_CODEC_ID_VP9) codec = avcodec_find_decoder_by_name("libvpx-vp9");
    }
    if (codec == nullptr) codec = avcodec_find_decoder(id);
    if (codec == nullptr) container.refuse_unread_format();
    if (codec == nullptr) fail("this FFmpeg has no decoder for its video ({})", avcodec_get_name(id));
    return *codec;
}

}  // namespace

int get_buffer_within_limits(AVCodecContext* context, AVFrame* frame, int flags) {
    if (std::max(context->width, context->height) > max_side) {
        av_log(context, AV_LOG_ERROR, "Picture size %dx%d is too large\n", context->width, context->height);
        return AVERROR(EINVAL);
    }
    return avcodec_default_get_buffer2(context, frame, flags);
}

Decoder::Decoder(const Demuxer& demuxer, int threads)
    : container_(demuxer.container()), frame_time_(demuxer.rate().time_of(1)), threads_(threads) {
    const AVCodecParameters& video = *container_.video().codecpar;
    if (video.codec_id == AV_CODEC_ID_APNG) {
        // Its chunks up to the first frame are the stream's header.
        Bytes header{0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
        header.insert(header.end(), video.extradata, video.extradata + video.extradata_size);
        metadata_ = read_metadata(header);
    }
    if (!container_.decodes()) open_codec();
}

void Decoder::open_codec() {
    const AVCodec& codec = find_decoder(container_);
    context_.reset(allocated(avcodec_alloc_context3(&codec)));
    check(avcodec_parameters_to_context(context_.get(), container_.video().codecpar), "decode it");
    context_->pkt_timebase = tick_base;
    context_->max_pixels = decoder_pixel_limit;
    context_->thread_count = std::clamp(threads_, 1, most_threads);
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
    if (packet != nullptr) {
        std::optional<pictures::Raster> raster;
        if (pictures::Raster* carried = raster_of(*packet)) {
            raster = std::move(*carried);
        } else if (container_.holds_pictures()) {
            const ByteView file(packet->data, packet->size);
            metadata_ = read_metadata(file);
            if (error_from([&] { raster = pictures::decode_cmyk_jpeg(file, metadata_); })) damaged_ = true;
        }
        if (raster) {
            decoded_.emplace(*std::move(raster));
            decoded_->pts = Ticks(packet->pts);
            decoded_->duration = Ticks(packet->duration);
            return;
        }
        // An empty packet would be taken for the end. In Theora and AVI it means "no change".
        if (packet->size == 0) return;
        if (!context_) open_codec();
        if (context_->codec_id == AV_CODEC_ID_GIF) gif_disposal_.prepare(*context_, *packet);
    }
    flushing_ = packet == nullptr;
    errors_in_a_row_ = 0;
    if (context_ && avcodec_send_packet(context_.get(), packet) < 0) note_error();
}

std::optional<Picture> Decoder::receive() {
    if (decoded_) return std::exchange(decoded_, std::nullopt);
    // A decoder with threads reports each bad packet in turn, but a broken one could do so for ever.
    constexpr int most_errors = 64;
    while (context_ && errors_in_a_row_ <= most_errors) {
        AvFrame frame = new_frame();
        const int code = avcodec_receive_frame(context_.get(), frame.get());
        if (code == AVERROR(EAGAIN) || code == AVERROR_EOF) break;
        if (code < 0) {
            note_error();
            continue;
        }
        check_frame_size(frame->width, frame->height);
        if (frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0) damaged_ = true;
        return describe(std::move(frame));
    }
    return std::nullopt;
}

std::optional<Picture> Decoder::pull() {
    while (!drained_) {
        std::optional<Picture> picture = receive();
        if (!picture) {
            if (!flushing_) return std::nullopt;
            drained_ = true;
            break;
        }
        settle_times(*picture);
        previous_.emplace(picture->pts, picture->end());
        if (container_.is_live()) return picture;
        std::optional<Picture> ready = std::exchange(held_, std::move(picture));
        if (!ready) continue;
        ready->duration = held_->pts - ready->pts;
        return ready;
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
    Picture picture(std::move(frame), context_->codec_id, metadata_);
    if (const std::int32_t* matrix = display_matrix(video))
        picture.orientation = Orientation::of_matrix(matrix);
    picture.duration = duration_of(*picture.frame);
    if (picture.frame->best_effort_timestamp == AV_NOPTS_VALUE) {
        picture.pts = previous_ ? previous_->second : Ticks{};
    } else {
        picture.pts = Ticks(picture.frame->best_effort_timestamp);
        // AVI has decoding times alone, and a frame comes out with that of a later packet.
        if (container_.is("avi")) picture.pts -= context_->has_b_frames * frame_time_;
    }
    return picture;
}

void Decoder::settle_times(Picture& picture) const {
    // A nominal duration may have been rounded down to milliseconds.
    if (picture.duration <= Ticks{} || abs(picture.duration - frame_time_) < 2 * rounding)
        picture.duration = frame_time_;
    // Half steps let the true times catch up again.
    if (previous_ && picture.pts <= previous_->first) picture.pts = previous_->first + frame_time_ / 2;
}

}  // namespace gobo::media
