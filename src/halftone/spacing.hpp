#pragma once

#include "gobo/halftone.hpp"

namespace gobo::halftone {

/// Whether the point is inside the map, on a pixel that is not black.
inline bool is_lit(Shades map, Point point) {
    return point.x >= 0 && point.y >= 0 && point.x < static_cast<float>(map.width) &&
           point.y < static_cast<float>(map.height) &&
           map.row(static_cast<int>(point.y))[static_cast<int>(point.x)] > 0;
}

/// Throws if no arrangement at all could keep so many points so far apart.
void check_room(Shades map, int count, double distance);

/// Moves points, on the lit part of the map, until no two are nearer than `distance`; or throws.
void push_apart(std::vector<Point>& points, Shades map, double distance, std::uint64_t seed);

/// Leaves out points until no two are nearer than `distance`.
void thin_out(std::vector<Point>& points, Shades map, double distance, std::uint64_t seed);

/// Fisher-Yates, since std::shuffle differs between standard libraries.
void shuffle(std::span<Point> points, std::uint64_t seed);

}  // namespace gobo::halftone
