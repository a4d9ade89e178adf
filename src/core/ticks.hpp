#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>

namespace gobo {

/// Media time, in 1/705,600,000 s. Every common frame rate (the NTSC ones too), sample rate and
/// container time base is a whole number of these, so timestamps pass through without rounding.
using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 705'600'000>>;

inline double to_seconds(Ticks time) {
    return std::chrono::duration<double>(time).count();
}

inline Ticks from_seconds(double seconds) {
    return std::chrono::round<Ticks>(std::chrono::duration<double>(seconds));
}

/// Frames a second, as an exact fraction.
struct Rate {
    int num = 30;
    int den = 1;

    double fps() const { return static_cast<double>(num) / den; }

    /// When frame `index` begins.
    Ticks time_of(std::int64_t index) const {
        const std::int64_t scaled = index * den;
        return Ticks(scaled / num * Ticks::period::den + scaled % num * Ticks::period::den / num);
    }

    /// The frame that begins nearest to `time`.
    std::int64_t frame_at(Ticks time) const { return std::llround(to_seconds(time) * fps()); }

    /// The first frame that begins at `time` or later.
    std::int64_t first_frame_from(Ticks time) const {
        const std::int64_t nearest = frame_at(time);
        return time_of(nearest) < time ? nearest + 1 : nearest;
    }

    bool operator==(const Rate&) const = default;
};

}  // namespace gobo
