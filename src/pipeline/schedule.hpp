#pragma once

#include <optional>

#include "clock.hpp"
#include "source.hpp"

// When the frames of a live run go out. No class here reads a clock of its own.

namespace gobo {

/// Ties one connection's timestamps to the clock. Each change to that tie is a skip in the sound, so it
/// is changed seldom.
class JitterBuffer {
public:
    explicit JitterBuffer(Timing timing) : timing_(timing) {}

    /// When to show a frame that has arrived `now`.
    Clock::time_point schedule(Ticks pts, Clock::time_point now);

    /// When timestamp 0 is due; known after the first frame.
    std::optional<Clock::time_point> origin() const { return origin_; }

private:
    Clock::duration correction(Clock::duration slack, Clock::time_point now);

    Timing timing_;
    std::optional<Clock::time_point> origin_;
    /// The least that a frame has had to wait since `watched_since_`.
    Clock::duration least_slack_{};
    std::optional<Clock::time_point> watched_since_;
};

/// Gives the outputs a constant rate, in numbered slots, without making a frame wait for its slot. A fresh
/// frame goes out at once, and takes the next slot as long as that is within a frame of the truth. When
/// none comes, the last is repeated, half a frame after a fresh one was expected or at its slot's end.
class FramePacer {
public:
    FramePacer(Rate rate, Clock::time_point epoch) : rate_(rate), epoch_(epoch) {}

    Clock::time_point epoch() const { return epoch_; }

    /// Nothing if the frame comes too soon after the last.
    std::optional<std::int64_t> place(Clock::time_point due);

    Clock::time_point repeat_time() const;
    std::int64_t repeat(Clock::time_point now);

private:
    double position(Clock::time_point time) const;

    Rate rate_;
    Clock::time_point epoch_;
    std::int64_t next_ = 0;
    /// For how much of a slot a fresh frame is waited for.
    double timeout_ = 0.5;
};

/// Waking threads for every frame costs CPU, so they share a render only if it takes over a quarter of a
/// frame without them.
class ThreadingPolicy {
public:
    ThreadingPolicy(Rate rate, int threads) : rate_(rate), threads_(threads) {}

    bool is_shared() const { return shared_; }
    void rendered_in(Clock::duration time);

private:
    Rate rate_;
    int threads_;
    /// The share of a frame that one thread would need, smoothed.
    double load_ = 0;
    bool shared_ = false;
};

}  // namespace gobo
