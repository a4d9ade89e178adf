#include <algorithm>
#include <map>
#include <utility>

#include "audio_writer.hpp"
#include "fail.hpp"
#include "packer.hpp"
#include "sinks.hpp"

namespace gobo::media {
namespace {

using namespace std::chrono_literals;

class VideoSink final : public Sink {
public:
    VideoSink(std::string path, Wrapper wrapper, const EncodeOptions& options, Warn warn,
              const StopFlag* stop = nullptr)
        : path_(std::move(path)),
          wrapper_(wrapper),
          options_(options),
          warn_(std::move(warn)),
          stop_(stop),
          codec_(wrapper, options, false) {
        if (!is_stream(wrapper)) check_output_path(path_, options.overwrite);
    }

    /// MOV keeps alpha in full colour, and so may a codec that is asked for.
    bool prefers_yuv() const override { return !options_.codec && wrapper_ != Wrapper::mov; }

    void open(const StreamInfo& info) override {
        // With alpha, a MOV file would be ProRes, which has no rate factor.
        if (info.format.alpha && wrapper_ == Wrapper::mov && options_.crf && !options_.codec) {
            fail<UsageError>(
                "--crf means nothing to ProRes, which keeps the alpha in '{}'; leave it out, or add --codec "
                "h264",
                path_);
        }
        codec_ = VideoCodec(wrapper_, options_, info.format.alpha);
        rate_ = info.rate;
        const bool vp8 = codec_.codec().id == AV_CODEC_ID_VP8;
        packer_.emplace(info.format, codec_.pixels_for(info.format), codec_.keeps_alpha(),
                        vp8 ? std::optional(Matrix::bt601) : std::nullopt);
        live_ = info.live;
        if (is_stream(wrapper_)) {
            muxer_.emplace(path_, format_name(wrapper_), *stop_);
        } else {
            muxer_.emplace(path_, format_name(wrapper_), options_.overwrite, live_);
        }

        AVCodecContext& context = encoder_.emplace(codec_.codec()).context();
        encoder_->expect(packer_->model());
        // Every frame of the nominal rate falls on a tick, and those between are off by microseconds.
        context.time_base = {1, rate_.num * std::max(1, 60'000 / rate_.num)};
        context.framerate = {rate_.num, rate_.den};
        context.thread_count = std::clamp(options_.threads, 1, 16);
        context.flags |= muxer_->encoder_flags();
        codec_.open(*encoder_, live_);

        stream_ = &muxer_->add_stream(context);
        stream_->avg_frame_rate = context.framerate;
        stream_->disposition = AV_DISPOSITION_DEFAULT;
        // Apple's players take HEVC under this tag only.
        if (context.codec_id == AV_CODEC_ID_HEVC && (wrapper_ == Wrapper::mp4 || wrapper_ == Wrapper::mov)) {
            stream_->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
        }
        for (const auto& track : info.audio) {
            const bool full = wrapper_ == Wrapper::flv && !audio_.empty();
            // A fragmented MP4 needs AAC's header before the first packet, and a transport stream has none.
            const bool bare = live_ && track->parameters->codec_id == AV_CODEC_ID_AAC &&
                              track->parameters->extradata_size == 0;
            const auto add = info.audio_is_spliced || bare ? add_transcoded_audio : add_audio;
            audio_.push_back(full ? nullptr : add(*track, wrapper_, *muxer_, warn_));
        }
        tracks_ = std::ssize(audio_);
        // YouTube never goes live without sound.
        if (is_stream(wrapper_) && std::ranges::all_of(audio_, std::logical_not()))
            audio_.push_back(add_silent_audio(*muxer_, warn_));
        // In a live run, the input's times are not the output's.
        if (!live_) muxer_->set_title_and_chapters(info.metadata);
        if (info.metadata.subtitle_tracks > 0)
            warn_(fmt::format("the input's subtitles are left out of {}", shown_name()));
        if (wrapper_ == Wrapper::flv && info.audio.size() > 1)
            warn_(fmt::format("{} takes one sound track, so the other {} left out", shown_name(),
                              info.audio.size() == 2 ? "is" : "ones are"));
        muxer_->begin();
    }

    std::string describe() const override {
        std::string text = fmt::format("{} ({}, {}", shown_name(), codec_.describe(), packer_->describe());
        for (const auto& writer : audio_) text += writer ? "; sound " + writer->describe() : "";
        return text + ")";
    }

    void write(const Frame& frame) override {
        if (!first_) first_ = frame.pts;
        const AvFrame picture = (*packer_)(frame);
        // Two frames may not share a timestamp, even in a container that counts in milliseconds.
        const std::int64_t step =
            av_rescale_q_rnd(1, stream_->time_base, encoder_->context().time_base, AV_ROUND_UP);
        picture->pts = std::max(in_time_base(frame.pts), earliest_);
        earliest_ = picture->pts + step;
        durations_[picture->pts] = std::max(in_time_base(frame.pts + frame.duration) - picture->pts, step);
        for (const auto& writer : audio_) {
            if (writer && live_) writer->fill_until(frame.pts);
        }
        encode(picture.get());
    }

    void write_audio(const AudioChunk& audio) override {
        const AudioPacket& given = *audio.packet;
        if (given.track >= tracks_ || !audio_[given.track]) return;
        const auto& writer = audio_[given.track];
        AudioPacket shifted{given.track, AvPacket(allocated(av_packet_clone(given.packet.get()))), given.cut,
                            given.origin};
        shifted.packet->dts = shifted.packet->pts += audio.shift.count();
        if (shifted.cut) *shifted.cut += audio.shift;
        if (!live_ || shifted.packet->pts >= 0) writer->write(shifted);
    }

    void finish() override {
        if (!first_) fail("cannot write '{}': there was no frame to put in it", path_);
        encode(nullptr);
        for (const auto& writer : audio_) {
            if (writer) writer->finish();
        }
        muxer_->finish();
    }

    void commit() override { muxer_->commit(); }
    std::string commit_partial() override { return muxer_->commit_partial(); }

private:
    std::string shown_name() const {
        return is_stream(wrapper_) ? without_secrets(path_) : "'" + path_ + "'";
    }

    /// Times that an input has rounded to milliseconds go back to the nominal rate.
    std::int64_t in_time_base(Ticks time) const {
        const AVRational base = encoder_->context().time_base;
        const Ticks since = time - *first_;
        const Ticks nominal = rate_.time_of(rate_.frame_at(since));
        return from_ticks(*first_, base) + from_ticks(abs(since - nominal) <= 1ms ? nominal : since, base);
    }

    void encode(AVFrame* picture) {
        encoder_->encode(picture, [&](AVPacket& packet) {
            if (const auto known = durations_.extract(packet.pts)) packet.duration = known.mapped();
            muxer_->write(packet, *stream_, encoder_->context().time_base);
        });
    }

    std::string path_;
    Wrapper wrapper_;
    EncodeOptions options_;
    Warn warn_;
    /// For a stream.
    const StopFlag* stop_;
    VideoCodec codec_;
    bool live_ = false;
    Rate rate_;
    std::optional<Packer> packer_;
    std::optional<Muxer> muxer_;
    std::optional<Encoder> encoder_;
    AVStream* stream_ = nullptr;
    std::vector<std::unique_ptr<AudioWriter>> audio_;
    /// How many of those are the input's.
    std::ptrdiff_t tracks_ = 0;

    std::optional<Ticks> first_;
    std::int64_t earliest_ = 0;
    /// By pts, for the frames inside the encoder, which does not carry them through.
    std::map<std::int64_t, std::int64_t> durations_;
};

}  // namespace

std::unique_ptr<Sink> make_video_sink(const std::string& path, Wrapper wrapper, const EncodeOptions& options,
                                      Warn warn) {
    return std::make_unique<VideoSink>(path, wrapper, options, std::move(warn));
}

}  // namespace gobo::media

std::unique_ptr<gobo::Sink> gobo::make_stream_sink(const std::string& url, const EncodeOptions& options,
                                                   const StopFlag& stop, Warn warn) {
    using namespace media;
    capture_media_log();
    const std::string scheme = scheme_of(url);
    if (!is_live_url(url) || scheme == "rtp") {
        fail<UsageError>("cannot send to {}://; use rtmp, rtmps, rtsp, srt, udp or tcp", scheme);
    }
    const bool rtsp = scheme.starts_with("rtsp");
    if (!rtsp && !has_protocol(scheme.c_str()))
        fail("the FFmpeg in this build has no {}; send by rtmp, rtsp or udp instead", scheme);
    Wrapper wrapper = rtsp ? Wrapper::rtsp : Wrapper::mpegts;
    if (scheme.starts_with("rtmp")) wrapper = Wrapper::flv;
    return std::make_unique<VideoSink>(url, wrapper, options, std::move(warn), &stop);
}
