#pragma once

namespace gobo::vcam {

/// Whether this process feeds Gobo Camera, or is about to.
bool is_fed_from_here();

}  // namespace gobo::vcam
