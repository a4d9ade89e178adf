#include "camera_choice.hpp"

#include <algorithm>
#include <filesystem>

#include "fail.hpp"
#include "name_match.hpp"

namespace gobo {
namespace {

/// A laptop's infrared camera has the name and the bus of its colour one.
bool has_color(const VideoDevice& device) {
    return std::ranges::any_of(device.modes,
                               [](const CameraMode& mode) { return mode.packing != Packing::grey; });
}

}  // namespace

std::string label(const VideoDevice& device) {
    return device.path.empty() ? device.name : fmt::format("{} ({})", device.name, device.path);
}

std::string listed(const VideoDevices& devices) {
    std::string text;
    for (const VideoDevice& device : devices) {
        text += fmt::format("{}{} ({}{}{})", text.empty() ? "" : ", ", device.name, device.path,
                            device.bus.empty() || device.path.empty() ? "" : " at ", device.bus);
    }
    return text;
}

VideoDevices those(VideoDevices devices, const DeviceTest& test) {
    std::erase_if(devices, std::not_fn(test));
    return devices;
}

VideoDevices preferring(const VideoDevices& devices, const DeviceTest& test) {
    const VideoDevices kept = those(devices, test);
    return kept.empty() ? devices : kept;
}

VideoDevices named(const VideoDevices& devices, const std::string& name, std::string_view kind) {
    VideoDevices found =
        match_name(devices, name, [](const VideoDevice& device) { return std::vector{device.name}; });
    if (!found.empty()) return found;
    found = match_name(devices, name, [](const VideoDevice& device) {
        return std::vector{device.bus, std::filesystem::path(device.path).filename().string()};
    });
    if (found.empty() && !devices.empty())
        fail("there is no {} named '{}'; there is {}", kind, name, listed(devices));
    return found;
}

VideoDevice readable(const VideoDevice& device) {
    if (!device.problem.empty()) fail("{}", device.problem);
    if (!device.captures || (device.is_virtual && device.modes.empty())) {
        fail("nothing is feeding the virtual camera {}; start that program first", label(device));
    }
    if (device.modes.empty())
        fail("{} offers no YUV, RGB or MJPEG mode{}", label(device),
             device.path.empty() ? "" : "; try it through pipewire:NAME");
    return device;
}

VideoDevice choose_named_camera(const VideoDevices& devices, const std::string& name) {
    if (name.empty()) {
        const VideoDevices real = those(devices, std::not_fn(&VideoDevice::is_virtual));
        if (!real.empty()) return readable(preferring(real, has_color).front());
        fail("there is no camera; plug one in, or try the input demo{}",
             devices.empty() ? ""
                             : ". A virtual camera is read only by name, as camera:" + devices.front().path);
    }
    const VideoDevices found = named(devices, name, "camera");
    if (found.empty()) fail("there is no camera named '{}', nor any other; plug it in", name);
    if (std::ranges::count(found, found.front().bus, &VideoDevice::bus) < std::ssize(found)) {
        fail("'{}' fits more than one camera: {}; give more of the name, the bus or the path", name,
             listed(found));
    }
    return readable(preferring(found, has_color).front());
}

VideoDevice find_again(const VideoDevice& known, const VideoDevices& then, const VideoDevices& now) {
    VideoDevices found = those(now, [&](const VideoDevice& device) {
        const bool twin = device.bus != known.bus && std::ranges::any_of(then, [&](const VideoDevice& other) {
                              return other.name == device.name && other.bus == device.bus;
                          });
        return device.name == known.name && !twin && has_color(device) == has_color(known);
    });
    found = preferring(found, [&](const VideoDevice& device) { return device.bus == known.bus; });
    found = preferring(found, [&](const VideoDevice& device) { return device.path == known.path; });
    if (found.empty()) fail("{} is gone", label(known));
    return readable(found.front());
}

}  // namespace gobo
