#pragma once

#include <span>

#include "clock.hpp"

namespace gobo {

/// The sound of a run, in the place of its input's own. Times are those of the input's frames. For one thread
/// at a time, but for is_lost().
class AudioInput {
public:
    virtual ~AudioInput() = default;

    virtual std::shared_ptr<const AudioTrack> track() const = 0;
    /// For --explain.
    virtual std::string describe() const = 0;
    /// As StreamInfo::audio_is_spliced, where the frames follow one another.
    virtual bool is_spliced() const { return true; }
    virtual bool is_lost() const { return false; }

    /// For the frame at this time. A device gives the latest that it has, whatever the time. Null is silence.
    virtual std::shared_ptr<const AudioAnalysis> analyze(Ticks time, Ticks duration) = 0;

    /// The packets for the outputs that analyze() has passed, and that have not yet been taken, less those
    /// that end well before `from`. With `cut`, they are the last, and end there.
    virtual std::vector<AudioChunk> take(Ticks from, std::optional<Ticks> cut = {}) = 0;

    /// A device's packets count their time from this.
    virtual std::optional<Clock::time_point> origin() const { return std::nullopt; }
};

/// What every device is asked for.
inline constexpr int capture_rate = 48'000;
inline constexpr int capture_channels = 2;

/// The sound of a device. That has a clock of its own, so the sound is stretched to keep to the steady clock,
/// as frames do.
class CapturedAudio : public AudioInput {
public:
    /// From the device's thread, with interleaved samples and the time at which they came.
    virtual void write(std::span<const float> samples, Clock::time_point arrived) = 0;
};

}  // namespace gobo
