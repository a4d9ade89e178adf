#include "rate_converter.hpp"

#include <algorithm>
#include <utility>

namespace gobo {

void RateConverter::push(Frame frame) {
    until_ = rate_.frame_at(frame.pts);
    if (!next_) first_slot_ = slot_ = until_;
    if (next_ && until_ == slot_) {
        const Ticks time = rate_.time_of(slot_);
        if (abs(frame.pts - time) < abs(next_->nearest.pts - time)) next_->nearest = frame;
        next_->last = std::move(frame);
    } else {
        shown_ = std::exchange(next_, Group{frame, frame});
    }
}

void RateConverter::end() {
    if (!next_) return;
    until_ = std::max(rate_.frame_at(next_->last.pts + next_->last.duration), first_slot_ + 1);
    shown_ = std::exchange(next_, std::nullopt);
}

std::optional<Frame> RateConverter::pull() {
    if (slot_ >= until_) shown_.reset();
    if (!shown_) return std::nullopt;
    Frame frame = std::exchange(shown_->nearest, shown_->last);
    frame.pts = rate_.time_of(slot_);
    frame.duration = rate_.time_of(++slot_) - frame.pts;
    return frame;
}

}  // namespace gobo
