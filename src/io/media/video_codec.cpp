#include "video_codec.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <vector>

#include "compat.hpp"
#include "fail.hpp"
#include "pixels.hpp"
#include "text.hpp"

namespace gobo::media {
namespace {

struct EncoderDefaults {
    std::string_view encoder;
    std::string_view codec;
    const char* options;
    /// The default, and the range. All 0 if it has none.
    int crf = 0;
    int least_crf = 0;
    int most_crf = 0;
    /// What a live run adds or overrides.
    const char* live = "";
};

/// What the large streaming services take.
constexpr std::int64_t stream_bitrate = 6'000'000;

/// Fast settings that keep 8 px glyphs crisp. For a codec's name, the first encoder present is used.
constexpr std::array tunings{
    EncoderDefaults{"libx264", "h264", "preset=veryfast", 18, 0, 51, ",preset=superfast,tune=zerolatency"},
    EncoderDefaults{"libx264rgb", "h264", "preset=veryfast", 18, 0, 51, ",preset=superfast,tune=zerolatency"},
    EncoderDefaults{"libx265", "hevc", "preset=veryfast,x265-params=log-level=none:bframes=0", 20, 0, 51,
                    ",preset=ultrafast,tune=zerolatency"},
    EncoderDefaults{"libvpx-vp9", "vp9", "deadline=realtime,cpu-used=7,row-mt=1,lag-in-frames=0,b=0", 24, 0,
                    63},
    EncoderDefaults{"libvpx", "vp8", "deadline=realtime,cpu-used=4,auto-alt-ref=0,b=50M", 10, 4, 63},
    EncoderDefaults{"libaom-av1", "av1", "usage=realtime,cpu-used=8,row-mt=1,lag-in-frames=0,b=0", 24, 0, 63},
    EncoderDefaults{"libsvtav1", "av1", "preset=10", 28, 1, 63},
    EncoderDefaults{"prores_ks", "prores", ""},
};

const EncoderDefaults* tuning_of(const AVCodec& codec) {
    const auto* found = std::ranges::find(tunings, codec.name, &EncoderDefaults::encoder);
    return found != tunings.end() ? found : nullptr;
}

bool holds(Wrapper wrapper, AVCodecID id) {
    // The MOV muxer shares its table with MP4, and refuses these only once it has begun.
    const bool web = id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9 || id == AV_CODEC_ID_AV1;
    if (wrapper == Wrapper::webm) return web;
    if (is_stream(wrapper))
        return id == AV_CODEC_ID_H264 || (id == AV_CODEC_ID_HEVC && wrapper != Wrapper::flv);
    // Each container stores raw frames in a few pixel formats of its own. Y4M is the way to get them.
    if (id == AV_CODEC_ID_RAWVIDEO) return false;
    if (wrapper == Wrapper::mov && web) return false;
    return avformat_query_codec(av_guess_format(format_name(wrapper), nullptr, nullptr), id,
                                FF_COMPLIANCE_NORMAL) == 1;
}

[[noreturn]] void refuse_unknown(const std::string& name, Wrapper wrapper) {
    std::set<std::string> usual;
    for (const char* codec : {"h264", "hevc", "vp8", "vp9", "av1", "prores", "ffv1"}) {
        const AVCodecID id = avcodec_descriptor_get_by_name(codec)->id;
        if (holds(wrapper, id) && avcodec_find_encoder(id) != nullptr) usual.insert(codec);
    }
    // Encoder names would only lengthen the list of choices, unless one was meant.
    for (const EncoderDefaults& tuning : tunings) {
        if (name.starts_with("lib") && usual.contains(std::string(tuning.codec)))
            usual.emplace(tuning.encoder);
    }
    fail<UsageError>("unknown video codec '{}'; {}", name,
                     suggest(name, std::vector(usual.begin(), usual.end())));
}

const AVCodec& find_encoder(const std::string& given, Wrapper wrapper) {
    std::string name = lower_case(given);
    if (name == "h265") name = "hevc";
    const EncoderDefaults* known = nullptr;
    for (const EncoderDefaults& tuning : tunings) {
        if (name != tuning.codec && name != tuning.encoder) continue;
        if (const AVCodec* codec = avcodec_find_encoder_by_name(std::string(tuning.encoder).c_str()))
            return *codec;
        known = &tuning;
    }
    const AVCodec* codec = avcodec_find_encoder_by_name(name.c_str());
    const AVCodecDescriptor* kind = avcodec_descriptor_get_by_name(name.c_str());
    if (codec == nullptr && kind != nullptr) codec = avcodec_find_encoder(kind->id);
    if (codec != nullptr && codec->type == AVMEDIA_TYPE_VIDEO) return *codec;
    // A hardware encoder is named as in h264_nvenc.
    if (kind == nullptr) kind = avcodec_descriptor_get_by_name(name.substr(0, name.find('_')).c_str());
    if (known == nullptr && (kind == nullptr || kind->type != AVMEDIA_TYPE_VIDEO))
        refuse_unknown(given, wrapper);
    fail("the FFmpeg in this build has no encoder for {}; choose another --codec, such as h264 or vp9", name);
}

const char* default_codec(Wrapper wrapper, bool alpha) {
    if (wrapper == Wrapper::webm || (alpha && wrapper == Wrapper::mkv)) return "vp9";
    return alpha && wrapper == Wrapper::mov ? "prores" : "h264";
}

/// Those in ordinary memory, and with no palette.
std::vector<AVPixelFormat> usable_formats(const AVCodec& codec) {
    if (needs_upload(codec)) return {AV_PIX_FMT_NV12};
    const AVPixelFormat* listed = pixel_formats(codec);
    if (listed == nullptr) return {AV_PIX_FMT_YUV420P};
    std::vector<AVPixelFormat> formats;
    for (; *listed != AV_PIX_FMT_NONE; ++listed) {
        if ((av_pix_fmt_desc_get(*listed)->flags & (AV_PIX_FMT_FLAG_HWACCEL | AV_PIX_FMT_FLAG_PAL)) == 0) {
            formats.push_back(*listed);
        }
    }
    return formats;
}

}  // namespace

const char* format_name(Wrapper wrapper) {
    return std::array{"mp4", "mov", "matroska", "webm", "flv", "mpegts", "rtsp"}.at(
        static_cast<int>(wrapper));
}

VideoCodec::VideoCodec(Wrapper wrapper, const EncodeOptions& options, bool alpha)
    : codec_(&find_encoder(options.codec.value_or(default_codec(wrapper, alpha)), wrapper)) {
    const AVCodecID id = codec_->id;
    if (!holds(wrapper, id)) {
        const char* remedy = holds(Wrapper::mkv, id) && !is_stream(wrapper)
                                 ? "write a .mkv file, or choose another"
                                 : "choose another";
        fail<UsageError>(
            "{} cannot hold {} video; {} --codec",
            std::array{"MP4", "MOV", "MKV", "WebM", "RTMP", "MPEG-TS", "RTSP"}.at(static_cast<int>(wrapper)),
            avcodec_get_name(id), remedy);
    }
    const std::vector<AVPixelFormat> formats = usable_formats(*codec_);
    if (formats.empty())
        fail<UsageError>("the {} encoder takes no frames from memory; choose another --codec", codec_->name);
    // VP8 and VP9 put alpha beside the frame, where only Matroska has room for it.
    const bool beside = id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9;
    alpha_ = alpha && std::ranges::any_of(formats, has_alpha) && (!beside || wrapper != Wrapper::mp4);
    choose_crf(options.crf);
    const bool is_intra = (avcodec_descriptor_get(id)->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
    const bool is_lossy = (avcodec_descriptor_get(id)->props & AV_CODEC_PROP_LOSSY) != 0;
    if (options.bitrate && !crf_ && (is_intra || !is_lossy)) {
        fail<UsageError>("--bitrate means nothing to the {} encoder; leave it out, or choose another --codec",
                         codec_->name);
    }
    bitrate_ = is_stream(wrapper) ? options.bitrate.value_or(stream_bitrate) : options.bitrate;
    is_stream_ = is_stream(wrapper);
    is_constant_ = wrapper == Wrapper::flv && !options.crf;
    if (is_constant_) crf_.reset();
}

void VideoCodec::choose_crf(std::optional<double> wanted) {
    const EncoderDefaults* tuning = tuning_of(*codec_);
    const bool has_crf = tuning != nullptr && tuning->most_crf > 0;
    if (has_crf) crf_ = wanted.value_or(tuning->crf);
    if (!wanted) return;
    if (!has_crf)
        fail<UsageError>("--crf means nothing to the {} encoder; leave it out, or choose another --codec",
                         codec_->name);
    if (std::isnan(*wanted) || *wanted < tuning->least_crf || *wanted > tuning->most_crf) {
        fail<UsageError>("--crf {:g} is out of range for {}; use {} to {}", *wanted, codec_->name,
                         tuning->least_crf, tuning->most_crf);
    }
}

AVPixelFormat VideoCodec::pixels_for(const FrameFormat& format) const {
    std::vector<AVPixelFormat> formats = usable_formats(*codec_);
    const auto offers = [&](AVPixelFormat pixels) { return std::ranges::count(formats, pixels) > 0; };
    // 4:2:0 plays everywhere. Who asks for a lossless codec wants the frames as they are instead.
    const AVPixelFormat common = alpha_ ? AV_PIX_FMT_YUVA420P : AV_PIX_FMT_YUV420P;
    const bool lossy = (avcodec_descriptor_get(codec_->id)->props & AV_CODEC_PROP_LOSSY) != 0;
    if (codec_->id == AV_CODEC_ID_MJPEG && offers(AV_PIX_FMT_YUVJ420P)) return AV_PIX_FMT_YUVJ420P;
    if (lossy && offers(common)) return common;
    FrameFormat kept = format;
    kept.alpha = alpha_;
    formats.push_back(AV_PIX_FMT_NONE);
    return avcodec_find_best_pix_fmt_of_list(
        formats.data(), kept.is_rgb() && !alpha_ ? AV_PIX_FMT_RGB24 : pixel_format(kept), alpha_, nullptr);
}

void VideoCodec::open(const Encoder& encoder, bool live) const {
    const EncoderDefaults* tuning = tuning_of(*codec_);
    AVCodecContext& context = encoder.context();
    if (!crf_ && !bitrate_ && !needs_upload(*codec_)) encoder.set_quantizer(3);
    // B-frames cost time, and with uneven timestamps they make MP4 misstate the length.
    context.max_b_frames = 0;
    std::string options = tuning != nullptr ? tuning->options : "";
    if (live && tuning != nullptr) options += tuning->live;
    if (live) context.gop_size = static_cast<int>(std::ceil(2 * av_q2d(context.framerate)));
    // Each encoder has its own names for these, and lacks the others'.
    const auto ask = [&](const char* name, const char* value) {
        av_opt_set(&context, name, value, AV_OPT_SEARCH_CHILDREN);
    };
    if (is_stream_) {
        // Services cut a stream at its key frames, and want them evenly spaced.
        ask("sc_threshold", "0");
        ask("zerolatency", "1");
        ask("delay", "0");
    }
    if (is_constant_) {
        ask("nal-hrd", "cbr");
        ask("rc", "cbr");
        context.rc_min_rate = *bitrate_;
    }
    if (crf_) options += fmt::format(",crf={:g}", *crf_);
    if (bitrate_ && options.find(",b=") != std::string::npos) {
        // libvpx and libaom take their ceiling from `b`.
        options += fmt::format(",b={}", *bitrate_);
    } else if (bitrate_) {
        if (!crf_) context.bit_rate = *bitrate_;
        context.rc_max_rate = *bitrate_;
        context.rc_buffer_size = static_cast<int>(*bitrate_);
    }
    encoder.open(options);
}

std::string VideoCodec::describe() const {
    return codec_->name + (crf_ ? fmt::format(" crf {:g}", *crf_) : "") +
           (bitrate_ ? fmt::format(" {} {:g} Mbit/s", is_constant_ ? "at" : "up to",
                                   static_cast<double>(*bitrate_) / 1e6)
                     : "");
}

}  // namespace gobo::media
