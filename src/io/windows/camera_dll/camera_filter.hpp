#pragma once

#include "one_pin.hpp"

namespace gobo::vcam {

/// A new Gobo Camera, as the interface `id`.
HRESULT make_camera_filter(REFIID id, void** result);

}  // namespace gobo::vcam
