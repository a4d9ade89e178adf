#pragma once

#include <algorithm>
#include <span>

#include "frame.hpp"

namespace gobo {

/// The frame that shows at this time, of an animation that loops. Null if it has none.
inline const Frame* frame_at(std::span<const Frame> frames, Ticks time) {
    if (frames.size() <= 1) return frames.empty() ? nullptr : frames.data();
    const Ticks length = std::max(frames.back().pts + frames.back().duration, Ticks(1));
    time = (time % length + length) % length;
    return &*(std::ranges::upper_bound(frames.subspan(1), time, {}, &Frame::pts) - 1);
}

}  // namespace gobo
