#include "rate_converter.hpp"

#include <algorithm>
#include <utility>

namespace gobo {

void RateConverter::push(Frame frame) {
    until_ = rate_.frame_at(frame.pts);
    if (!next_) first_slot_ = slot_ = until_;
    // Of the frames that round to one slot, the nearest fills it.
    const Ticks slot_time = rate_.time_of(until_);
    if (next_ && until_ == slot_ && abs(next_->pts - slot_time) <= abs(frame.pts - slot_time)) {
        next_->duration = frame.pts + frame.duration - next_->pts;
        return;
    }
    shown_ = std::exchange(next_, std::move(frame));
}

void RateConverter::end() {
    if (!next_) return;
    until_ = std::max(rate_.frame_at(next_->pts + next_->duration), first_slot_ + 1);
    shown_ = std::exchange(next_, std::nullopt);
}

std::optional<Frame> RateConverter::pull() {
    if (slot_ >= until_) shown_.reset();
    if (!shown_) return std::nullopt;
    Frame frame = *shown_;
    frame.pts = rate_.time_of(slot_);
    frame.duration = rate_.time_of(++slot_) - frame.pts;
    return frame;
}

}  // namespace gobo
