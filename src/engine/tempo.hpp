#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "modulator.hpp"

namespace gobo {

/// The beats in a minute, and where they fall. Times are seconds on any one steady clock.
class Tempo {
public:
    /// For --bpm and the like.
    static const ParamSpec& spec();

    /// Throws a UsageError outside the range of spec().
    void set(double bpm, double now);
    /// The first tap after a pause is the start of a bar, and the others are its beats.
    void tap(double now);
    /// One of a MIDI clock's 24 to the beat.
    void pulse(double now);
    /// The next pulse is this one of the song.
    void locate(std::int64_t pulse) { next_pulse_ = pulse; }

    double bpm() const { return bpm_; }
    /// Nothing before the first tap or pulse. After the last, they go on at the same rate.
    std::optional<double> beats(double now) const;

private:
    /// Adds a time to a series of them, and takes the tempo from that.
    void measure(std::deque<double>& times, double now, int to_the_beat, std::size_t most);

    double bpm_ = ControlValues::default_bpm;
    std::optional<double> anchor_time_;
    double anchor_beats_ = 0;
    std::deque<double> taps_;
    std::deque<double> pulses_;
    std::int64_t next_pulse_ = 0;
};

}  // namespace gobo
