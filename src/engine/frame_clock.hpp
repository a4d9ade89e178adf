#pragma once

#include <algorithm>

#include "effect.hpp"

namespace gobo {

/// Makes the FrameContext of each frame in turn.
class FrameClock {
public:
    explicit FrameClock(std::uint64_t seed = 0, std::int64_t first_index = 0)
        : seed_(seed), index_(first_index) {}

    void set_seed(std::uint64_t seed) { seed_ = seed; }

    /// `dt` is 0 for the first frame, and where time has gone back.
    FrameContext next(Ticks pts, std::optional<Pointer> pointer = std::nullopt) {
        const Ticks dt = std::max(pts - last_.value_or(pts), Ticks());
        last_ = pts;
        return {.pts = pts, .dt = dt, .index = index_++, .seed = seed_, .pointer = pointer};
    }

    /// The same, with the date.
    FrameContext next_live(Ticks pts, std::optional<Pointer> pointer);

private:
    std::uint64_t seed_;
    std::int64_t index_;
    std::optional<Ticks> last_;
};

}  // namespace gobo
