#pragma once

#include "camera_choice.hpp"

// Which device a name means. Each throws, with the remedy, unless there is exactly one answer.

namespace gobo::v4l2 {

/// Takes a name as camera_input() does.
VideoDevice choose_camera(const std::vector<VideoDevice>& devices, const std::string& name);

/// Takes a name as make_vcam_sink() does.
VideoDevice choose_vcam(const std::vector<VideoDevice>& devices, const std::string& name);

}  // namespace gobo::v4l2
