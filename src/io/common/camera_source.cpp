#include "camera_source.hpp"

#include "fail.hpp"

namespace gobo {

std::string CameraSource::describe() const {
    return fmt::format("camera {}, {}", label(device_), gobo::describe(mode_));
}

std::optional<Item> CameraSource::read() {
    const std::chrono::seconds limit(began_ ? 3 : 8);
    if (!began_) {
        start();
        began_ = Clock::now();
    }
    const Clock::time_point deadline = Clock::now() + limit + to_clock(mode_.rate.time_of(1));
    while (!stop_) {
        if (std::optional<Frame> frame = take()) {
            frame->pts = from_clock(Clock::now() - *began_);
            frame->duration = mode_.rate.time_of(1);
            return frame;
        }
        if (Clock::now() > deadline) fail("{} has sent no picture for {} s", label(device_), limit.count());
    }
    return std::nullopt;
}

}  // namespace gobo
