#pragma once

#include <cmath>
#include <optional>
#include <utility>

namespace gobo::plugin {

/// Whether this process has MLT's library loaded.
bool is_in_mlt();

/// frei0r's time is in seconds, as MLT gives it, but FFmpeg has long given milliseconds. Outside MLT, the
/// first step between two frames tells which, since video has from 0.5 to 500 frames a second. Those hosts
/// begin near 0, so until then milliseconds are the safer guess.
class HostClock {
public:
    struct Reading {
        double seconds;
        /// The frame does not follow the last one.
        bool is_seek;
    };

    explicit HostClock(bool counts_seconds) : unit_(counts_seconds ? std::optional(1.0) : std::nullopt) {}

    Reading read(double time) {
        // FFmpeg 5.1 loses the timestamp of a frame that it has to copy, as it does when rows are padded.
        if (!(std::abs(time) < 1e12)) return {static_cast<double>(untimed_frames_++) / 30, false};
        const double step = time - std::exchange(last_, time).value_or(time);
        if (!unit_ && step > 0) unit_ = step >= 2 ? millisecond : 1;
        const double unit = unit_.value_or(millisecond);
        return {time * unit, step < 0 || step * unit >= 2};
    }

private:
    static constexpr double millisecond = 0.001;

    long long untimed_frames_ = 0;
    std::optional<double> last_;
    std::optional<double> unit_;
};

}  // namespace gobo::plugin
