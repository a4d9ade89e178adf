#pragma once

#include <algorithm>
#include <cmath>

#include "mesh.hpp"

namespace gobo::skin {

inline float to_light(int code) {
    const float value = static_cast<float>(code) / 255;
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

inline mesh::vec3 to_light(Rgba color) {
    return {to_light(color.r), to_light(color.g), to_light(color.b)};
}

inline std::uint8_t to_code(float light) {
    const float value = light <= 0.0031308F ? 12.92F * light : 1.055F * std::pow(light, 1 / 2.4F) - 0.055F;
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(value, 0.0F, 1.0F)));
}

}  // namespace gobo::skin
