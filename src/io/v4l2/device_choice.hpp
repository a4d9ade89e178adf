#pragma once

#include "v4l2.hpp"

// Which device a name means. Each throws, with the remedy, unless there is exactly one answer.

namespace gobo::v4l2 {

/// Takes a name as camera_input() does.
VideoDevice choose_camera(const std::vector<VideoDevice>& devices, const std::string& name);

/// The camera `known`, which was chosen from `then`, among the devices of `now`. It may have a new number
/// or be in another socket, but another of the same model that was there already is not it.
VideoDevice find_again(const VideoDevice& known, const std::vector<VideoDevice>& then,
                       const std::vector<VideoDevice>& now);

/// Takes a name as make_vcam_sink() does.
VideoDevice choose_vcam(const std::vector<VideoDevice>& devices, const std::string& name);

}  // namespace gobo::v4l2
