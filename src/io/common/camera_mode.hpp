#pragma once

#include <span>
#include <string>

#include "raw_format.hpp"
#include "source.hpp"

namespace gobo {

/// One way in which a camera can deliver.
struct CameraMode {
    Packing packing = Packing::yuyv;
    Size size;
    Rate rate;

    bool operator==(const CameraMode&) const = default;
};

/// "1280x720 mjpeg 30 fps".
std::string describe(const CameraMode& mode);

/// The size to look for: that of the options, with a missing side at 16:9, or else 1280x720.
Size wanted_camera_size(const SourceOptions& options);

/// The mode that comes nearest to the size and rate of the options; there must be one.
const CameraMode& best_mode(std::span<const CameraMode> modes, const SourceOptions& options);

}  // namespace gobo
