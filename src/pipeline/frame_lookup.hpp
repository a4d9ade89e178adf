#pragma once

#include "source.hpp"

namespace gobo {

/// Gives the frame of a recording that shows at a time, for times that do not fall. After the end, that is
/// the last one.
class FrameLookup {
public:
    explicit FrameLookup(std::unique_ptr<Source> source) : source_(std::move(source)), next_(read()) {}

    /// From the start of the recording. Nothing if it has no frame at all.
    const std::optional<Frame>& at(Ticks time) {
        // Containers round their timestamps, some to a millisecond.
        const Ticks latest = time - source_->info().offset + std::chrono::milliseconds(1);
        while (next_ && (!shown_ || next_->pts <= latest)) shown_ = std::exchange(next_, read());
        return shown_;
    }

    std::string damage() const { return source_->damage(); }

private:
    std::optional<Frame> read() {
        while (std::optional<Item> item = source_->read()) {
            if (Frame* frame = std::get_if<Frame>(&*item)) return std::move(*frame);
        }
        return std::nullopt;
    }

    std::unique_ptr<Source> source_;
    std::optional<Frame> next_;
    std::optional<Frame> shown_;
};

}  // namespace gobo
