#include "device_choice.hpp"

#include <algorithm>
#include <filesystem>

#include "device_node.hpp"
#include "fail.hpp"
#include "name_match.hpp"

namespace gobo::v4l2 {
namespace {

using Devices = std::vector<VideoDevice>;

template <class Test>
Devices those(Devices devices, Test test) {
    std::erase_if(devices, std::not_fn(test));
    return devices;
}

/// As those(), unless that would leave none.
template <class Test>
Devices preferring(const Devices& devices, Test test) {
    const Devices kept = those(devices, test);
    return kept.empty() ? devices : kept;
}

std::string listed(const Devices& devices) {
    std::string text;
    for (const VideoDevice& device : devices) {
        text += fmt::format("{}{} ({}{}{})", text.empty() ? "" : ", ", device.name, device.path,
                            device.bus.empty() ? "" : " at ", device.bus);
    }
    return text;
}

/// A laptop's infrared camera has the name and the bus of its colour one.
bool has_color(const VideoDevice& device) {
    return std::ranges::any_of(device.modes,
                               [](const CameraMode& mode) { return mode.packing != Packing::grey; });
}

Devices named(const Devices& devices, const std::string& name, std::string_view kind) {
    if (name.starts_with('/') || name.starts_with("./")) {
        std::error_code missing;
        const std::filesystem::path path = std::filesystem::weakly_canonical(name, missing);
        const Devices found = those(devices, [&](const VideoDevice& device) { return device.path == path; });
        if (found.empty())
            fail("{} is not a {}; gobo devices lists what there is", label(Node(name).device()), kind);
        return found;
    }
    // These digits would be found in some other device's name or bus.
    if (name.size() <= 2 && name.find_first_not_of("0123456789") == std::string::npos) {
        fail<UsageError>("a {}'s number can change, so give part of its name, or else its path /dev/video{}",
                         kind, name);
    }
    Devices found =
        match_name(devices, name, [](const VideoDevice& device) { return std::vector{device.name}; });
    if (!found.empty()) return found;
    found = match_name(devices, name, [](const VideoDevice& device) {
        return std::vector{device.bus, device.path.substr(5)};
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
        fail("{} offers no YUV, RGB or MJPEG mode; try it through pipewire:NAME", label(device));
    return device;
}

}  // namespace

VideoDevice choose_camera(const Devices& devices, const std::string& name) {
    if (name.empty()) {
        const Devices real = those(devices, std::not_fn(&VideoDevice::is_virtual));
        if (!real.empty()) return readable(preferring(real, has_color).front());
        fail("there is no camera; plug one in, or try the input demo{}",
             devices.empty() ? ""
                             : ". A virtual camera is read only by name, as camera:" + devices.front().path);
    }
    const Devices found = named(devices, name, "camera");
    if (found.empty()) fail("there is no camera named '{}', nor any other; plug it in", name);
    if (std::ranges::count(found, found.front().bus, &VideoDevice::bus) < std::ssize(found)) {
        fail("'{}' fits more than one camera: {}; give more of the name, the bus or the path", name,
             listed(found));
    }
    return readable(preferring(found, has_color).front());
}

VideoDevice find_again(const VideoDevice& known, const Devices& then, const Devices& now) {
    Devices found = those(now, [&](const VideoDevice& device) {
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

VideoDevice choose_vcam(const Devices& devices, const std::string& name) {
    Devices found = those(devices, &VideoDevice::is_virtual);
    if (found.empty())
        fail("there is no virtual camera; use -o pipewire, or make one with: {}", vcam_commands());
    if (!name.empty()) found = named(found, name, "virtual camera");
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
