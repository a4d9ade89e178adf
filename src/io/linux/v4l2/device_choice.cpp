#include "device_choice.hpp"

#include <filesystem>

#include "device_node.hpp"
#include "fail.hpp"

namespace gobo::v4l2 {
namespace {

bool is_path(const std::string& name) {
    return name.starts_with('/') || name.starts_with("./");
}

VideoDevice at_path(const VideoDevices& devices, const std::string& name, std::string_view kind) {
    std::error_code missing;
    const std::filesystem::path path = std::filesystem::weakly_canonical(name, missing);
    const VideoDevices found = those(devices, [&](const VideoDevice& device) { return device.path == path; });
    if (found.empty())
        fail("{} is not a {}; gobo devices lists what there is", label(Node(name).device()), kind);
    return found.front();
}

/// These digits would be found in some other device's name or bus.
void refuse_number(const std::string& name, std::string_view kind) {
    if (name.empty() || name.size() > 2 || name.find_first_not_of("0123456789") != std::string::npos) return;
    fail<UsageError>("a {}'s number can change, so give part of its name, or else its path /dev/video{}",
                     kind, name);
}

}  // namespace

VideoDevice choose_camera(const VideoDevices& devices, const std::string& name) {
    refuse_number(name, "camera");
    return is_path(name) ? readable(at_path(devices, name, "camera")) : choose_named_camera(devices, name);
}

VideoDevice choose_vcam(const VideoDevices& devices, const std::string& name) {
    VideoDevices found = those(devices, &VideoDevice::is_virtual);
    if (found.empty())
        fail("there is no virtual camera; use -o pipewire, or make one with: {}", vcam_commands());
    constexpr std::string_view kind = "virtual camera";
    refuse_number(name, kind);
    if (!name.empty())
        found = is_path(name) ? VideoDevices{at_path(found, name, kind)} : named(found, name, kind);
    if (!name.empty() && found.size() > 1) {
        fail("'{}' fits more than one virtual camera: {}; give more of the name, or the path", name,
             listed(found));
    }
    found = preferring(found, &VideoDevice::takes_output);
    found = preferring(found, [](const VideoDevice& device) { return device.name == "Gobo"; });
    found = preferring(found, std::not_fn(&VideoDevice::captures));
    const VideoDevice& device = found.front();
    if (!device.problem.empty()) fail("{}", device.problem);
    if (!device.takes_output) {
        fail("another program is feeding {}; fuser -v {} names it. End it, or use -o pipewire", label(device),
             device.path);
    }
    return device;
}

}  // namespace gobo::v4l2
