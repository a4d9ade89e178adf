#pragma once

#include <linux/videodev2.h>

#include <optional>
#include <string>
#include <string_view>

#include "camera_choice.hpp"
#include "descriptor.hpp"

namespace gobo::v4l2 {

/// An open /dev/video file. No call on it waits.
class Node {
public:
    /// Throws, with the remedy, if it cannot be opened or is no video device.
    explicit Node(const std::string& path);

    int fd() const { return fd_.get(); }

    /// Without its modes.
    const VideoDevice& device() const { return device_; }

    /// An ioctl. If it gives false, errno says why.
    bool ask(unsigned long request, void* argument) const;

    /// The same, but throws "cannot ACTION NAME: cause".
    void require(unsigned long request, void* argument, std::string_view action) const;
    [[noreturn]] void refuse(std::string_view action) const;

private:
    Descriptor fd_;
    VideoDevice device_;
};

/// Without its modes.
VideoDevice device_of(const std::string& path, const v4l2_capability& about);

std::vector<CameraMode> modes_of(const Node& node);

std::uint32_t fourcc_of(Packing packing);
std::optional<Packing> packing_of(std::uint32_t fourcc);

}  // namespace gobo::v4l2
