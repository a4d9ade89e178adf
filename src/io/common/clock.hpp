#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

#include "stream.hpp"

namespace gobo {

using Clock = std::chrono::steady_clock;

/// By way of seconds, since the exact ratio overflows within a day.
inline Clock::duration to_clock(Ticks time) {
    return std::chrono::round<Clock::duration>(std::chrono::duration<double>(time));
}

inline Ticks from_clock(Clock::duration time) {
    return from_seconds(std::chrono::duration<double>(time).count());
}

/// The longest that anything waits without looking at its StopFlag, which can wake nobody.
inline constexpr std::chrono::milliseconds poll_interval{50};

inline void sleep_until(Clock::time_point time, const StopFlag& stop) {
    for (auto now = Clock::now(); now < time && !stop; now = Clock::now()) {
        std::this_thread::sleep_until(std::min(time, now + poll_interval));
    }
}

}  // namespace gobo
