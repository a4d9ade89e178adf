#include <filesystem>

#include "fail.hpp"
#include "media.hpp"
#include "track_analyzer.hpp"

namespace gobo {
namespace media {
namespace {

/// The packets of a file's first sound track, with times as a Demuxer gives them.
class AudioPackets {
public:
    explicit AudioPackets(const std::string& path) {
        at_origin(fmt::format("cannot read '{}'", path), [&] {
            if (std::error_code missing;
                is_url(path) || path == "-" || std::filesystem::is_other(path, missing))
                fail("sound by itself must come from a file");
            container_.emplace(path, never_, Container::Wanted::audio);
        });
        const AVFormatContext& context = container_->context();
        for (AVStream* other : std::span(context.streams, context.nb_streams)) {
            if (other != &stream()) other->discard = AVDISCARD_ALL;
        }
        if (stream().start_time != AV_NOPTS_VALUE)
            beginning_ = to_ticks(stream().start_time, stream().time_base);
    }

    AVStream& stream() const { return container_->first_audio(); }
    Ticks reached() const { return reached_; }
    bool is_damaged() const { return is_damaged_; }

    /// Null at the end.
    AvPacket read() {
        AvPacket packet = new_packet();
        int code = 0;
        while ((code = container_->read(*packet)) >= 0 && packet->stream_index != stream().index)
            av_packet_unref(packet.get());
        is_damaged_ |=
            code < 0 ? code != AVERROR_EOF : (packet->flags & AV_PKT_FLAG_CORRUPT) != 0 && !is_pcm();
        if (code < 0) return nullptr;
        av_packet_rescale_ts(packet.get(), stream().time_base, tick_base);
        const auto is_sane = [](std::int64_t ticks) {
            return ticks > -longest.count() && ticks < longest.count();
        };
        const bool is_timed =
            packet->pts != AV_NOPTS_VALUE && is_sane(packet->pts / 2 - beginning_.count() / 2);
        packet->dts = packet->pts = is_timed ? packet->pts - beginning_.count() : reached_.count();
        packet->duration = std::clamp<std::int64_t>(packet->duration, 0, longest.count());
        reached_ = std::max(reached_, Ticks(packet->pts + packet->duration));
        return packet;
    }

private:
    static constexpr Ticks longest = std::chrono::days(365);

    /// Its last packet is short, and FFmpeg marks that as corrupt.
    bool is_pcm() const { return av_get_exact_bits_per_sample(stream().codecpar->codec_id) > 0; }

    StopFlag never_ = false;
    std::optional<Container> container_;
    Ticks beginning_{};
    Ticks reached_{};
    bool is_damaged_ = false;
};

/// It never seeks, since that is not exact in every format. Passing over packets is quick.
class AudioFile final : public AudioInput {
public:
    AudioFile(std::string path, bool loops, Warn warn)
        : path_(std::move(path)),
          loops_(loops),
          warn_(std::move(warn)),
          packets_(std::make_unique<AudioPackets>(path_)) {
        track_ = read_track(packets_->stream());
        if (!analyzer_.emplace(*track_).can_decode())
            fail("cannot read '{}': this FFmpeg cannot decode {} sound", path_, codec());
    }

    std::shared_ptr<const AudioTrack> track() const override { return track_; }
    std::string describe() const override { return fmt::format("'{}' ({})", path_, codec()); }
    bool is_spliced() const override { return loops_; }

    std::shared_ptr<const AudioAnalysis> analyze(Ticks time, Ticks duration) override {
        if (time < std::exchange(time_, time)) rewind();
        end_ = time + duration;
        while (!ended_ && analyzer_->reached() < end_ &&
               shift_ + packets_->reached() < end_ + std::chrono::seconds(5))
            read_packet();
        return analyzer_->analyze(end_, duration);
    }

    std::vector<AudioChunk> take(Ticks from, std::optional<Ticks> cut) override {
        std::vector<AudioChunk> chunks;
        for (; !held_.empty(); held_.pop_front()) {
            const Ticks begins(held_.front()->pts);
            const Ticks ends = begins + Ticks(held_.front()->duration);
            if (cut ? begins >= *cut : ends > end_) break;
            if (ends >= from - audio_lead)
                chunks.push_back(
                    {std::make_shared<AudioPacket>(AudioPacket{0, std::move(held_.front()), cut, track_})});
        }
        return chunks;
    }

private:
    const char* codec() const { return avcodec_get_name(track_->parameters->codec_id); }

    void rewind() {
        analyzer_.emplace(*track_);
        held_.clear();
        shift_ = {};
        reopen();
    }

    /// A file that has gone is no reason to end a live run.
    void reopen() {
        const std::exception_ptr error =
            error_from([&] { packets_ = std::make_unique<AudioPackets>(path_); });
        ended_ = error != nullptr;
        if (error) warn_(message_of(error) + "; the sound ends here");
    }

    void read_packet() {
        AvPacket packet = packets_->read();
        if (packets_->is_damaged() && !std::exchange(warned_, true))
            warn_(fmt::format("'{}' is cut short or damaged; what is missing is silence", path_));
        if (!packet && loops_ && packets_->reached() > Ticks()) {
            shift_ += packets_->reached();
            return reopen();
        }
        ended_ = !packet;
        if (ended_) return analyzer_->decode(nullptr);
        packet->dts = packet->pts += shift_.count();
        if (Ticks(packet->pts + packet->duration) < time_ - AudioAnalysis::memory) return;
        analyzer_->decode(packet.get());
        held_.push_back(std::move(packet));
    }

    std::string path_;
    bool loops_;
    Warn warn_;
    bool warned_ = false;
    std::unique_ptr<AudioPackets> packets_;
    std::shared_ptr<const AudioTrack> track_;
    std::optional<TrackAnalyzer> analyzer_;
    std::deque<AvPacket> held_;
    bool ended_ = false;
    /// The length of the passes before this one.
    Ticks shift_{};
    /// Of the last frame.
    Ticks time_ = Ticks::min();
    Ticks end_{};
};

}  // namespace
}  // namespace media

std::unique_ptr<AudioInput> open_audio_file(const std::string& path, bool loops, Warn warn) {
    return std::make_unique<media::AudioFile>(path, loops, std::move(warn));
}

Ticks audio_file_length(const std::string& path) {
    media::AudioPackets packets(path);
    while (packets.read()) continue;
    return packets.reached();
}

bool has_only_audio(const std::string& path) {
    if (std::error_code missing; !std::filesystem::is_regular_file(path, missing)) return false;
    const StopFlag never = false;
    bool only = false;
    error_from([&] { only = !media::Container(path, never, media::Container::Wanted::audio).has_video(); });
    return only;
}

}  // namespace gobo
