#pragma once

#include <vector>

namespace gobo {

/// What Gobo has on this system when nothing is lacking.
struct Expected {
    std::vector<const char*> encoders;
    std::vector<const char*> protocols;
    const char* desktop;
    /// What to do when there is no camera.
    const char* camera_remedy;
    /// Whether the virtual camera can be told its colour matrix.
    bool vcam_has_matrix = false;
};

Expected expected_here();

}  // namespace gobo
