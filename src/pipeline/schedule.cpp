#include "schedule.hpp"

#include <algorithm>
#include <cmath>

namespace gobo {
namespace {

using namespace std::chrono_literals;

/// A recording that is no later than this is left to catch up.
constexpr auto recoverable = 250ms;

// A stream is delayed by its worst recent jitter and `margin`. It skips ahead if a frame would wait longer
// than `most_slack`, or if for a whole `window` every frame has waited longer than `spare`.
constexpr auto margin = 20ms;
constexpr auto most_slack = 500ms;
constexpr auto spare = 100ms;
constexpr auto window = 3s;

}  // namespace

Clock::time_point JitterBuffer::schedule(Ticks pts, Clock::time_point now) {
    if (!origin_ || timing_ == Timing::immediate) {
        origin_ = now - to_clock(pts) + (timing_ == Timing::streamed ? margin : 0ms);
    } else {
        *origin_ += correction(*origin_ + to_clock(pts) - now, now);
    }
    return *origin_ + to_clock(pts);
}

Clock::duration JitterBuffer::correction(Clock::duration slack, Clock::time_point now) {
    if (timing_ == Timing::recorded) return slack < -recoverable ? -slack : 0ms;
    if (slack < 0ms || slack > most_slack) {
        watched_since_.reset();
        return margin - slack;
    }
    least_slack_ = watched_since_ ? std::min(least_slack_, slack) : slack;
    watched_since_ = watched_since_.value_or(now);
    if (now - *watched_since_ < window) return 0ms;
    watched_since_.reset();
    return least_slack_ > spare ? margin - least_slack_ : 0ms;
}

double FramePacer::position(Clock::time_point time) const {
    return std::chrono::duration<double>(time - epoch_).count() * rate_.fps();
}

std::optional<std::int64_t> FramePacer::place(Clock::time_point due) {
    const double at = position(due);
    // Between -1/2 and -1, so that a source of twice the rate gives every other frame despite its jitter.
    if (at - static_cast<double>(next_) < -0.75) return std::nullopt;
    // Only a run that cannot keep up is this late, since a repeat would have filled the slot.
    if (at - static_cast<double>(next_) > 1.5) next_ = std::llround(at);
    timeout_ = std::clamp(at - static_cast<double>(next_) + 0.5, 0.5, 1.0);
    return next_++;
}

Clock::time_point FramePacer::repeat_time() const {
    return epoch_ + to_clock(rate_.time_of(next_) + from_seconds(timeout_ / rate_.fps()));
}

std::int64_t FramePacer::repeat(Clock::time_point now) {
    next_ = std::max(next_, static_cast<std::int64_t>(position(now) - timeout_));
    return next_++;
}

void ThreadingPolicy::rendered_in(Clock::duration time) {
    const double load = std::chrono::duration<double>(time).count() * rate_.fps() * (shared_ ? threads_ : 1);
    load_ += (load - load_) / 8;
    shared_ = load_ > (shared_ ? 0.2 : 0.25);
}

}  // namespace gobo
