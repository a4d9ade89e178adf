extern "C" {
#include <libswresample/swresample.h>
}

#include <cstring>
#include <deque>
#include <mutex>

#include "audio_analyzer.hpp"
#include "audio_track.hpp"
#include "media.hpp"

namespace gobo {
namespace media {
namespace {

/// A block of sound is never early, but may be late for many reasons. So the least lateness of all the blocks
/// in a window is what the device's clock has drifted by.
class DriftCorrectedAudio final : public CapturedAudio {
public:
    explicit DriftCorrectedAudio(Clock::time_point origin)
        : origin_(origin), track_(pcm_track(AV_CODEC_ID_PCM_F32LE, capture_rate, capture_channels)) {
        AVChannelLayout& layout = track_->parameters->ch_layout;
        SwrContext* made = nullptr;
        check(swr_alloc_set_opts2(&made, &layout, AV_SAMPLE_FMT_FLT, capture_rate, &layout, AV_SAMPLE_FMT_FLT,
                                  capture_rate, 0, nullptr),
              "convert the sound");
        resampler_.reset(made);
        // Which starts it.
        check(swr_set_compensation(made, 0, 0), "convert the sound");
    }

    std::shared_ptr<const AudioTrack> track() const override { return track_; }
    std::string describe() const override { return "captured sound"; }
    std::optional<Clock::time_point> origin() const override { return origin_; }

    void write(std::span<const float> samples, Clock::time_point arrived) override {
        const std::scoped_lock lock(mutex_);
        // While nobody takes it, only the last is kept.
        while (!blocks_.empty() && arrived - blocks_.front().arrived > std::chrono::seconds(2))
            blocks_.pop_front();
        blocks_.push_back({{samples.begin(), samples.end()}, arrived});
    }

    std::shared_ptr<const AudioAnalysis> analyze(Ticks /*time*/, Ticks duration) override {
        std::unique_lock lock(mutex_);
        const std::deque<Block> blocks = std::exchange(blocks_, {});
        lock.unlock();
        for (const Block& block : blocks) {
            analyzer_.push(block.samples, capture_channels, capture_rate);
            follow_clock(block);
            resample(block.samples);
        }
        end_packet();
        return analyzer_.analyze(duration);
    }

    std::vector<AudioChunk> take(Ticks /*from*/, std::optional<Ticks> /*cut*/) override {
        return std::exchange(chunks_, {});
    }

private:
    struct Block {
        std::vector<float> samples;
        Clock::time_point arrived;
    };

    static constexpr int window = capture_rate / 2;
    /// More than this is a gap, and is not made up for by stretching.
    static constexpr int most_drift = capture_rate / 40;

    void follow_clock(const Block& block) {
        const std::int64_t frames = std::ssize(block.samples) / capture_channels;
        const std::int64_t begins =
            from_ticks(from_clock(block.arrived - origin_), {1, capture_rate}) - frames;
        const std::int64_t lateness = begins - next_ - swr_get_delay(resampler_.get(), capture_rate);
        const auto last = std::exchange(last_arrived_, block.arrived);
        if (!last || block.arrived - *last > std::chrono::milliseconds(250)) return jump(lateness);
        least_lateness_ = watched_ == 0 ? lateness : std::min(least_lateness_, lateness);
        watched_ += frames;
        if (watched_ < window) return;
        if (std::abs(least_lateness_) > most_drift) return jump(least_lateness_);
        // At most 0.3%, which is a twentieth of a semitone.
        constexpr std::int64_t most = capture_rate * 3 / 1000;
        swr_set_compensation(resampler_.get(), static_cast<int>(std::clamp(least_lateness_, -most, most)),
                             capture_rate);
        watched_ = 0;
    }

    void jump(std::int64_t frames) {
        end_packet();
        next_ += frames;
        watched_ = 0;
    }

    void resample(std::span<const float> samples) {
        const int frames = static_cast<int>(samples.size() / capture_channels);
        const int room = swr_get_out_samples(resampler_.get(), frames) + frames / 100 + 1;
        const std::size_t had = packet_.size();
        packet_.resize(had + static_cast<std::size_t>(room) * capture_channels);
        auto* out = reinterpret_cast<std::uint8_t*>(&packet_[had]);
        const auto* in = reinterpret_cast<const std::uint8_t*>(samples.data());
        const int made = check(swr_convert(resampler_.get(), &out, room, &in, frames), "convert the sound");
        packet_.resize(had + static_cast<std::size_t>(made) * capture_channels);
        next_ += made;
    }

    void end_packet() {
        if (packet_.empty()) return;
        const std::span bytes = std::as_bytes(std::span(packet_));
        AvPacket packet = new_packet();
        check(av_new_packet(packet.get(), static_cast<int>(bytes.size())), "keep the sound");
        std::memcpy(packet->data, bytes.data(), bytes.size());
        packet->duration = to_ticks(std::ssize(packet_) / capture_channels, {1, capture_rate}).count();
        packet->dts = packet->pts = to_ticks(next_, {1, capture_rate}).count() - packet->duration;
        chunks_.push_back(
            {std::make_shared<AudioPacket>(AudioPacket{0, std::move(packet), std::nullopt, track_})});
        packet_.clear();
    }

    const Clock::time_point origin_;
    const std::shared_ptr<AudioTrack> track_;
    std::mutex mutex_;
    std::deque<Block> blocks_;

    LiveAudioAnalyzer analyzer_;
    Owner<SwrContext, swr_free> resampler_;
    std::optional<Clock::time_point> last_arrived_;
    // In samples: the place of the next to come out, and the window so far.
    std::int64_t next_ = 0;
    std::int64_t watched_ = 0;
    std::int64_t least_lateness_ = 0;
    std::vector<float> packet_;
    std::vector<AudioChunk> chunks_;
};

}  // namespace
}  // namespace media

std::unique_ptr<CapturedAudio> make_captured_audio(Clock::time_point origin) {
    return std::make_unique<media::DriftCorrectedAudio>(origin);
}

}  // namespace gobo
