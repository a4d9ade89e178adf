#pragma once

#include "camera_choice.hpp"
#include "clock.hpp"

namespace gobo {

/// What every system's camera does alike. Its light stays off until the first read().
class CameraSource : public Source {
public:
    const StreamInfo& info() const final { return info_; }
    std::string describe() const final;

    /// Throws after seconds without a picture. The camera is then opened again, which is what revives most.
    std::optional<Item> read() final;

protected:
    CameraSource(const VideoDevice& device, const SourceOptions& options, const StopFlag& stop)
        : device_(device), mode_(best_mode(device.modes, options)), stop_(stop) {}

    virtual void start() = 0;

    /// Waits a moment for the newest picture. A damaged one is passed over.
    virtual std::optional<Frame> take() = 0;

    const VideoDevice device_;
    /// The one to ask for, and then the one that the driver has given.
    CameraMode mode_;
    StreamInfo info_;

private:
    const StopFlag& stop_;
    std::optional<Clock::time_point> began_;
};

/// An input that finds the camera `known`, which was chosen from `first`, each time that it is opened.
template <class Camera>
Input recovering_camera(const VideoDevice& known, const VideoDevices& first, const SourceOptions& options) {
    return {.name = known.name,
            .timing = Timing::immediate,
            .comes_back = true,
            .open = [=](const StopFlag& stop) {
                return std::make_unique<Camera>(find_again(known, first, list_video_devices()), options,
                                                stop);
            }};
}

}  // namespace gobo
