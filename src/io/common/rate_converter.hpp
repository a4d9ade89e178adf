#pragma once

#include <cstdint>
#include <optional>

#include "frame.hpp"

namespace gobo {

/// Repeats and drops frames so that they come at a constant rate, in step with their timestamps.
/// After each push() and after end(), call pull() until it gives nothing.
class RateConverter {
public:
    explicit RateConverter(Rate rate) : rate_(rate) {}

    void push(Frame frame);
    void end();
    std::optional<Frame> pull();

private:
    /// Of the frames that round to one slot, the nearest fills it, and the last fills any gap that follows.
    struct Group {
        Frame nearest;
        Frame last;
    };

    Rate rate_;
    /// `shown_` fills the slots from `slot_` up to `until_`, where `next_` takes over.
    std::optional<Group> shown_;
    std::optional<Group> next_;
    std::int64_t first_slot_ = 0;
    std::int64_t slot_ = 0;
    std::int64_t until_ = 0;
};

}  // namespace gobo
