#pragma once

#include "audio_input.hpp"

namespace gobo {

/// Ties an AudioInput to the outputs of a live session. A device goes by the clock, and a file by the time of
/// the frames, so that it pauses and seeks with them.
class LiveAudio {
public:
    explicit LiveAudio(std::shared_ptr<AudioInput> input) : input_(std::move(input)) {}

    std::shared_ptr<const AudioTrack> track() const { return input_->track(); }

    /// For each slot, with the time of its input.
    std::shared_ptr<const AudioAnalysis> analyze(Ticks time, Ticks duration) {
        time_ = time;
        return input_->analyze(time, duration);
    }

    /// What that has passed, in the outputs' time. That is `slot_time` now, and began at `epoch`.
    std::vector<AudioChunk> take(Ticks slot_time, Clock::time_point epoch) {
        // A frame need not fall on its slot, and each change to this tie is a skip in the sound.
        constexpr std::chrono::milliseconds most_slack(100);
        if (!shift_ || abs(slot_time - time_ - *shift_) > most_slack) shift_ = slot_time - time_;
        const std::optional<Clock::time_point> origin = input_->origin();
        std::vector<AudioChunk> chunks = input_->take(time_ - most_slack);
        for (AudioChunk& chunk : chunks) chunk.shift = origin ? from_clock(*origin - epoch) : *shift_;
        return chunks;
    }

private:
    std::shared_ptr<AudioInput> input_;
    Ticks time_{};
    std::optional<Ticks> shift_;
};

}  // namespace gobo
