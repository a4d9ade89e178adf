#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

#include "clock.hpp"

namespace gobo::text {

/// Decides when each frame is shown. It reads no clock of its own.
///
/// A frame can be late for two reasons. Lateness that drawing alone would have caused is the terminal's,
/// and is made up by skipping frames. The rest is the input's, and moves the whole schedule back.
class Pacer {
public:
    /// When to draw a frame that arrives `now`, or nothing if it is to be skipped.
    std::optional<Clock::time_point> schedule(Ticks pts, Ticks duration, Clock::time_point now) {
        const Clock::duration step = to_clock(pts - pts_.value_or(pts));
        due_ = pts_ ? due_ + step : now;
        pts_ = pts;
        duration_ = duration > Ticks::zero() ? to_clock(duration) : step;
        backlog_ = std::max(backlog_ - step, Clock::duration::zero());
        if (const Clock::duration stall = now - due_ - backlog_; stall > jitter) due_ += stall;
        if (backlog_ > duration_) return std::nullopt;
        return due_;
    }

    /// Says how long the terminal took over the frame.
    void drew(Clock::duration time) { backlog_ += time; }

    /// When the latest frame has been shown for its duration.
    Clock::time_point end() const { return due_ + duration_; }

private:
    /// An input that is no later than this is left to catch up, so that uneven decoding costs no time.
    static constexpr std::chrono::milliseconds jitter{100};

    /// Of the latest frame.
    std::optional<Ticks> pts_;
    Clock::time_point due_;
    Clock::duration duration_{};
    /// How far past `due_` the terminal would be busy if frames took no time to arrive.
    Clock::duration backlog_{};
};

}  // namespace gobo::text
