#pragma once

#include <memory>
#include <optional>

#include "band_meter.hpp"
#include "ticks.hpp"

namespace gobo {

/// Takes a sound as it goes by, and gives what shaders and modulators read of it.
class AudioAnalyzer {
public:
    /// `position` is the number of the first sample that it will be given. Throws a UsageError for a rate or
    /// a count of channels that no sound has.
    AudioAnalyzer(int rate, int channels, std::int64_t position = 0);

    int rate() const { return rate_; }
    int channels() const { return channels_; }
    /// That of the next sample.
    std::int64_t position() const { return position_; }

    /// The channels are interleaved. What is beyond −1 to 1 is clipped.
    void push(std::span<const float> samples);
    void push_silence(std::int64_t frames);

    /// For a frame of this duration that ends where the sound has got to.
    std::shared_ptr<const AudioAnalysis> analyze(Ticks duration) const;

private:
    int rate_;
    int channels_;
    std::int64_t position_;
    BandMeter meter_;
    /// The last AudioAnalysis::samples of each channel, interleaved.
    std::vector<float> recent_;
    std::vector<float> mono_;
};

/// For sound that comes with no timestamps, from a microphone or a caller. Each frame hears all that has
/// come.
class LiveAudioAnalyzer {
public:
    void push(std::span<const float> samples, int channels, int rate);

    /// For a frame that comes this long after the last. If the sound has stopped coming, it is silence.
    std::shared_ptr<const AudioAnalysis> analyze(Ticks duration);

private:
    std::optional<AudioAnalyzer> analyzer_;
    std::int64_t analyzed_ = 0;
    Ticks starved_{};
};

}  // namespace gobo
