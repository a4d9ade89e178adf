extern "C" {
#include <libavutil/audio_fifo.h>
#include <libswresample/swresample.h>
}

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "audio_writer.hpp"
#include "fail.hpp"

namespace gobo::media {
namespace {

/// The layouts that players know for AAC and Opus. Seven channels, or more than eight, become 7.1.
const char* layout_for(int channels, bool opus) {
    const std::array names{"mono", "stereo", "3.0", opus ? "quad" : "4.0", "5.0", "5.1", "7.1"};
    return names.at(std::min(channels, 7) - 1);
}

int sample_rate_for(int rate, bool opus) {
    constexpr std::array aac_rates{8000, 11'025, 12'000, 16'000, 22'050, 24'000, 32'000, 44'100};
    return !opus && std::ranges::count(aac_rates, rate) > 0 ? rate : 48'000;
}

/// Equal for two tracks if one decoder suits both.
std::string kind_of(const AVCodecParameters& audio) {
    return fmt::format("{} {} {} {}", avcodec_get_name(audio.codec_id), audio.sample_rate,
                       audio.ch_layout.nb_channels,
                       std::string(audio.extradata, audio.extradata + audio.extradata_size));
}

class Transcoder final : public AudioWriter {
public:
    Transcoder(const AudioTrack& track, AvCodec decoder, bool opus, Muxer& muxer, Warn warn)
        : muxer_(muxer),
          warn_(std::move(warn)),
          decoder_(std::move(decoder)),
          decodes_(kind_of(*track.parameters)),
          encoder_(require_encoder(opus ? "libopus" : "aac")) {
        AVCodecContext& out = encoder_.context();
        av_channel_layout_from_string(&out.ch_layout,
                                      layout_for(track.parameters->ch_layout.nb_channels, opus));
        if (const int channels = track.parameters->ch_layout.nb_channels;
            channels > out.ch_layout.nb_channels) {
            warn_(fmt::format(
                "the sound has {} channels, and {} holds {}, so the rest are mixed in or left out", channels,
                opus ? "Opus" : "AAC", out.ch_layout.nb_channels));
        }
        out.sample_fmt = opus ? AV_SAMPLE_FMT_FLT : AV_SAMPLE_FMT_FLTP;
        out.sample_rate = sample_rate_for(track.parameters->sample_rate, opus);
        out.time_base = {1, out.sample_rate};
        out.bit_rate = out.ch_layout.nb_channels * std::min(opus ? 64'000 : 96'000, 3 * out.sample_rate);
        out.flags |= muxer.encoder_flags();
        silence_lag_ = out.sample_rate / 5;
        encoder_.open();
        stream_ = &muxer.add_stream(out);
        label(*stream_, track);
        queue_.reset(
            allocated(av_audio_fifo_alloc(out.sample_fmt, out.ch_layout.nb_channels, out.frame_size)));
    }

    /// For a track that no packet will come to. Its silence leads, so that no frame waits for it.
    void stay_silent() {
        is_away_ = true;
        silence_lag_ = -3 * encoder_.context().frame_size;
    }

    std::string describe() const override {
        if (silence_lag_ < 0) return "silent";
        return fmt::format("{} to {}", avcodec_get_name(decoder_->codec_id),
                           avcodec_get_name(encoder_.context().codec_id));
    }

    void write(const AudioPacket& audio) override {
        // A looped input is cut at the end of each pass, and then goes on.
        if (audio.cut) cut_ = from_ticks(*audio.cut, encoder_.context().time_base);
        if (!audio.cut && audio.packet->size > 0) cut_ = INT64_MAX;
        if (audio.packet->size == 0) return;
        if (std::string kind = kind_of(*audio.origin->parameters); std::exchange(decodes_, kind) != kind) {
            if (AvCodec decoder = open_decoder(*audio.origin->parameters)) decoder_ = std::move(decoder);
        }
        is_away_ = false;
        // The first packets after a seek may lean on ones that were skipped.
        if (!decode(audio.packet.get()) && next_ && !std::exchange(warned_, true)) {
            warn_("some of the sound is damaged, and is replaced by silence");
        }
    }

    /// Servers and players stall when one track stops. Sound may lawfully trail its picture by most of a
    /// second.
    void fill_until(Ticks time) override {
        const AVCodecContext& out = encoder_.context();
        const std::int64_t now = from_ticks(time, out.time_base);
        is_away_ |= now - next_.value_or(0) > out.sample_rate;
        if (!is_away_) return;
        cut_ = INT64_MAX;
        surplus_ = 0;
        next_ = next_.value_or(0);
        move_to(now - silence_lag_);
    }

    void finish() override {
        decode(nullptr);
        if (resampler_) enqueue(*resample(nullptr));
        encode_queue(1);
        encode(nullptr);
    }

private:
    bool decode(const AVPacket* packet) {
        int code = avcodec_send_packet(decoder_.get(), packet);
        const AvFrame frame = new_frame();
        while (code >= 0 && (code = avcodec_receive_frame(decoder_.get(), frame.get())) >= 0) {
            adapt_to(*frame);
            const AVCodecContext& out = encoder_.context();
            const std::int64_t delay = swr_get_delay(resampler_.get(), out.sample_rate);
            if (frame->pts != AV_NOPTS_VALUE) move_to(from_ticks(Ticks(frame->pts), out.time_base) - delay);
            enqueue(*resample(frame.get()));
        }
        return code == AVERROR(EAGAIN) || code == AVERROR_EOF;
    }

    /// A broadcast changes between stereo and 5.1 as it goes.
    void adapt_to(const AVFrame& frame) {
        const bool placed = frame.ch_layout.order == AV_CHANNEL_ORDER_NATIVE;
        const int channels = frame.ch_layout.nb_channels;
        const std::array<std::uint64_t, 4> kind{
            static_cast<std::uint64_t>(frame.format), static_cast<std::uint64_t>(frame.sample_rate),
            static_cast<std::uint64_t>(channels), placed ? frame.ch_layout.u.mask : 0};
        if (resampler_ && kind == kind_) return;
        kind_ = kind;
        AVCodecContext& out = encoder_.context();
        AVChannelLayout layout{.order = AV_CHANNEL_ORDER_UNSPEC, .nb_channels = channels};
        if (placed) layout = frame.ch_layout;
        SwrContext* made = nullptr;
        check(swr_alloc_set_opts2(&made, &out.ch_layout, out.sample_fmt, out.sample_rate, &layout,
                                  static_cast<AVSampleFormat>(frame.format), frame.sample_rate, 0, nullptr),
              "convert the sound");
        resampler_.reset(made);
        if (!placed && channels != out.ch_layout.nb_channels && channels > 2) {
            // Channels that have no place cannot be mixed, so they are taken in order.
            std::vector<double> matrix(channels * out.ch_layout.nb_channels);
            for (int i = 0; i < std::min(channels, out.ch_layout.nb_channels); ++i)
                matrix[i * channels + i] = 1;
            swr_set_matrix(made, matrix.data(), channels);
        }
        check(swr_init(made), "convert the sound");
    }

    AvFrame silence(int samples) const {
        const AVCodecContext& out = encoder_.context();
        AvFrame frame = new_frame();
        frame->format = out.sample_fmt;
        frame->sample_rate = out.sample_rate;
        frame->ch_layout = out.ch_layout;
        frame->nb_samples = samples;
        check(av_frame_get_buffer(frame.get(), 0), "convert the sound");
        av_samples_set_silence(frame->extended_data, 0, samples, out.ch_layout.nb_channels, out.sample_fmt);
        return frame;
    }

    AvFrame resample(const AVFrame* frame) const {
        const int count = frame != nullptr ? frame->nb_samples : 0;
        AvFrame result = silence(swr_get_out_samples(resampler_.get(), count) + 1);
        auto** samples = frame != nullptr ? const_cast<const std::uint8_t**>(frame->extended_data) : nullptr;
        result->nb_samples =
            check(swr_convert(resampler_.get(), result->extended_data, result->nb_samples, samples, count),
                  "convert the sound");
        return result;
    }

    /// Keeps the samples in step with their timestamps: a gap is filled, and an overlap is dropped.
    void move_to(std::int64_t position) {
        const int rate = encoder_.context().sample_rate;
        if (!next_ || position - *next_ > std::int64_t{600} * rate) {
            next_ = std::max<std::int64_t>(position, 0);
            surplus_ = *next_ - position;
        } else if (const std::int64_t gap = position + surplus_ - *next_; gap < -rate / 50) {
            surplus_ -= gap;
        } else if (gap > rate / 50) {
            for (std::int64_t left = gap; left > 0; left -= rate)
                enqueue(*silence(static_cast<int>(std::min<std::int64_t>(left, rate))));
        }
    }

    void enqueue(const AVFrame& frame) {
        const AVCodecContext& out = encoder_.context();
        const int skipped = static_cast<int>(std::min<std::int64_t>(surplus_, frame.nb_samples));
        surplus_ -= skipped;
        const std::int64_t position = next_.value_or(0);
        const int count =
            static_cast<int>(std::clamp<std::int64_t>(cut_ - position, 0, frame.nb_samples - skipped));
        const bool planar = av_sample_fmt_is_planar(out.sample_fmt) != 0;
        const int channels = out.ch_layout.nb_channels;
        std::array<void*, AV_NUM_DATA_POINTERS> planes{};
        for (int plane = 0; plane < (planar ? channels : 1); ++plane) {
            planes[plane] = frame.data[plane] + sizeof(float) * skipped * (planar ? 1 : channels);
        }
        check(av_audio_fifo_write(queue_.get(), planes.data(), count), "convert the sound");
        next_ = position + count;
        encode_queue(out.frame_size);
    }

    void encode_queue(int at_least) {
        for (int queued = 0; (queued = av_audio_fifo_size(queue_.get())) >= at_least;) {
            const AvFrame frame = silence(std::min(queued, encoder_.context().frame_size));
            frame->pts = *next_ - queued;
            av_audio_fifo_read(queue_.get(), reinterpret_cast<void**>(frame->extended_data),
                               frame->nb_samples);
            encode(frame.get());
        }
    }

    void encode(AVFrame* frame) {
        encoder_.encode(
            frame, [&](AVPacket& packet) { muxer_.write(packet, *stream_, encoder_.context().time_base); });
    }

    Muxer& muxer_;
    Warn warn_;
    bool warned_ = false;
    bool is_away_ = false;
    /// In samples: room for sound that comes back late.
    int silence_lag_ = 0;
    AvCodec decoder_;
    std::string decodes_;
    Encoder encoder_;
    AVStream* stream_ = nullptr;
    std::array<std::uint64_t, 4> kind_{};
    Owner<SwrContext, swr_free> resampler_;
    Owner<AVAudioFifo, av_audio_fifo_free> queue_;

    // In output samples: the place of the next to be queued, how many to drop first, and where to stop.
    std::optional<std::int64_t> next_;
    std::int64_t surplus_ = 0;
    std::int64_t cut_ = INT64_MAX;
};

}  // namespace

std::unique_ptr<AudioWriter> add_silent_audio(Muxer& muxer, const Warn& warn) {
    const auto track = pcm_track(AV_CODEC_ID_PCM_S16LE, 48'000, 2);
    auto writer = std::make_unique<Transcoder>(
        *track, AvCodec(allocated(open_decoder(*track->parameters).release())), false, muxer, warn);
    writer->stay_silent();
    return writer;
}

std::unique_ptr<AudioWriter> add_transcoded_audio(const AudioTrack& track, Wrapper wrapper, Muxer& muxer,
                                                  const Warn& warn) {
    if (AvCodec decoder = open_decoder(*track.parameters)) {
        return std::make_unique<Transcoder>(track, std::move(decoder), wrapper == Wrapper::webm, muxer, warn);
    }
    warn(fmt::format("this FFmpeg cannot decode {} sound, so that track is left out",
                     avcodec_get_name(track.parameters->codec_id)));
    return nullptr;
}

}  // namespace gobo::media
