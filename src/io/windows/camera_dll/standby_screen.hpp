#pragma once

#include "channel.hpp"

namespace gobo::vcam {

/// The picture that says that Gobo is not running. `picture` holds order.bytes().
void paint_standby(const FrameRequest& request, std::uint8_t* picture);

}  // namespace gobo::vcam
