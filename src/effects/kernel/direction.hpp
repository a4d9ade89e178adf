#pragma once

#include <array>

#include "frame.hpp"

namespace gobo {

/// The way that an edge runs, which is across its gradient. Rows count downward.
enum Direction : int { vertical, horizontal, rising, falling, no_direction };

inline constexpr int direction_count = no_direction;

/// The direction at a right angle.
constexpr int crossing(int direction) {
    return direction ^ 1;
}

inline constexpr std::array<Rgba, direction_count> direction_colors{
    {{255, 70, 70}, {70, 230, 90}, {255, 210, 50}, {70, 150, 255}}};

}  // namespace gobo
