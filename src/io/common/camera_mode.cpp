#include "camera_mode.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace gobo {
namespace {

/// In halvings of the pixel count. Half the wanted rate is as bad as a quarter of the wanted pixels, and
/// having too much of either costs only some CPU.
double shortfall(const CameraMode& mode, Size size, Rate rate, bool shape_matters) {
    const double across = std::log2(static_cast<double>(mode.size.width) / size.width);
    const double down = std::log2(static_cast<double>(mode.size.height) / size.height);
    const double area = across + down;
    const double speed = std::log2(mode.rate.fps() / rate.fps());
    double cost = (area < 0 ? -area : 0.25 * area) + (speed < 0 ? -2 * speed : 0.05 * speed);
    cost += (shape_matters ? 3 : 0.5) * std::abs(across - down);
    // Among equals, the one that needs least work; and colour before nearly all else.
    if (mode.packing == Packing::grey) return cost + 4;
    return cost + 0.001 * static_cast<int>(mode.packing);
}

}  // namespace

std::string describe(const CameraMode& mode) {
    return fmt::format("{}x{} {} {:.4g} fps", mode.size.width, mode.size.height, packing_name(mode.packing),
                       mode.rate.fps());
}

Size wanted_camera_size(const SourceOptions& options) {
    return wanted_size(options, {1280, 720});
}

const CameraMode& best_mode(std::span<const CameraMode> modes, const SourceOptions& options) {
    const Size size = wanted_camera_size(options);
    const bool shape_matters = !options.size || options.size == size;
    return *std::ranges::min_element(modes, {}, [&](const CameraMode& mode) {
        return shortfall(mode, size, options.rate.value_or(Rate{}), shape_matters);
    });
}

}  // namespace gobo
