#include "devices.hpp"

#include <algorithm>

#include "cameras.hpp"
#include "fail.hpp"
#include "screen.hpp"
#include "sharing.hpp"

namespace gobo::studio {
namespace {

using Kind = Endpoint::Kind;

/// A desktop without PipeWire, or without X11, simply has none of these.
template <class Item>
std::vector<Item> any_found(std::vector<Item> (*list)()) try {
    return list();
} catch (const Error&) {
    return {};
}

}  // namespace

std::vector<SourceDevice> find_devices(bool feeding_vcam) {
    std::vector<SourceDevice> devices;
    const std::vector<VideoDevice> cameras = any_found(list_video_devices);
    for (const VideoDevice& camera : cameras) {
        if (camera.is_virtual && (feeding_vcam || !camera.captures || camera.modes.empty())) continue;
        // A number may belong to another camera tomorrow, so a name is used where it is enough.
        const bool has_twin = std::ranges::any_of(cameras, [&](const VideoDevice& other) {
            return other.name == camera.name && other.bus != camera.bus;
        });
        const SourceDevice device{Kind::camera,
                                  has_twin ? fmt::format("{} ({})", camera.name, camera.bus) : camera.name,
                                  "camera:" + (has_twin ? camera.bus : camera.name), camera.problem};
        if (std::ranges::count(devices, device) == 0) devices.push_back(device);
    }
    for (const SharedVideo& node : any_found(list_shared_videos)) {
        if (node.is_echo) continue;
        devices.push_back({Kind::shared, node.description.empty() ? node.name : node.description,
                           fmt::format("{}:{}", sharing().word, node.name)});
    }
    const std::vector<Monitor> monitors = any_found(list_monitors);
    for (const Monitor& monitor : monitors)
        devices.push_back({Kind::screen, monitors.size() > 1 ? "Screen " + monitor.name : "Screen",
                           monitor.name.empty() ? "screen" : "screen:" + monitor.name});
    return devices;
}

}  // namespace gobo::studio
