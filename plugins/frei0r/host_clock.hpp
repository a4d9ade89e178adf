#pragma once

#include <optional>
#include <utility>

namespace gobo::plugin {

/// frei0r's time is in seconds, as MLT gives it, but FFmpeg has long given milliseconds. The step between two
/// frames tells which: video has from 0.5 to 500 frames a second.
class HostClock {
public:
    struct Reading {
        double seconds;
        /// The frame does not follow the last one.
        bool is_seek;
    };

    Reading read(double time) {
        const std::optional<double> last = std::exchange(last_, time);
        if (!last) return {time, false};
        const double step = time - *last;
        // An editor's first step may be a seek, so a later short one still settles it.
        if (!unit_ || (step > 0 && step < 2)) unit_ = step >= 2 ? 0.001 : 1;
        return {time * *unit_, step < 0 || step * *unit_ >= 2};
    }

private:
    std::optional<double> last_;
    std::optional<double> unit_;
};

}  // namespace gobo::plugin
