#pragma once

#include <functional>

#include "cameras.hpp"

// Which device a name means. Each throws, with the remedy, unless there is exactly one answer.

namespace gobo {

using VideoDevices = std::vector<VideoDevice>;
using DeviceTest = std::function<bool(const VideoDevice&)>;

/// For messages: one device, and several with their buses.
std::string label(const VideoDevice& device);
std::string listed(const VideoDevices& devices);

VideoDevices those(VideoDevices devices, const DeviceTest& test);

/// As those(), unless that would leave none.
VideoDevices preferring(const VideoDevices& devices, const DeviceTest& test);

/// Those whose name, or else whose bus or path, holds `name`. `kind` is what a message calls them.
VideoDevices named(const VideoDevices& devices, const std::string& name, std::string_view kind);

/// With no name, the first that is not virtual.
VideoDevice choose_named_camera(const VideoDevices& devices, const std::string& name);

/// Throws if the device gives no picture that Gobo can read.
VideoDevice readable(const VideoDevice& device);

/// The camera `known`, which was chosen from `then`, among the devices of `now`. It may have a new number
/// or be in another socket, but another of the same model that was there already is not it.
VideoDevice find_again(const VideoDevice& known, const VideoDevices& then, const VideoDevices& now);

}  // namespace gobo
