#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "gobo/halftone.hpp"

namespace gobo::halftone {

/// Points filed by square, in a hash table so that its size does not depend on the map's.
class Neighbours {
public:
    /// It keeps a little more than `distance`, which then also holds for the points as decimals.
    Neighbours(const std::vector<Point>& points, Shades map, double distance)
        : points_(points),
          reach_(distance + std::max(map.width, map.height) * 0x1p-21),
          squares_across_(static_cast<std::int64_t>(map.width / reach_) + 3),
          heads_(std::bit_ceil(2 * points.size() + 16), -1),
          next_(points.size()) {}

    double reach() const { return reach_; }
    void clear() { std::ranges::fill(heads_, -1); }
    void add(int index) { next_[index] = std::exchange(heads_[slot(points_[index], 0, 0)], index); }

    bool too_near(Point a, Point b) const {
        const double dx = double{a.x} - b.x;
        const double dy = double{a.y} - b.y;
        return dx * dx + dy * dy < reach_ * reach_;
    }

    /// Visits every point that was filed within `rings` times the reach of `at`, and some others.
    template <class Visit>
    void around(Point at, Visit visit, int rings = 1) const {
        for (int dy = -rings; dy <= rings; ++dy) {
            const std::size_t first = slot(at, -rings, dy);
            for (int dx = 0; dx <= 2 * rings; ++dx) {
                for (int i = heads_[(first + dx) & (heads_.size() - 1)]; i >= 0; i = next_[i]) visit(i);
            }
        }
    }

    bool is_free(Point at) const {
        bool free = true;
        around(at, [&](int i) { free = free && !too_near(at, points_[i]); });
        return free;
    }

private:
    std::size_t slot(Point at, int dx, int dy) const {
        const auto square = [&](float point) { return static_cast<std::int64_t>(point / reach_) + 1; };
        return static_cast<std::size_t>((square(at.y) + dy) * squares_across_ + square(at.x) + dx) &
               (heads_.size() - 1);
    }

    const std::vector<Point>& points_;
    double reach_;
    std::int64_t squares_across_;
    std::vector<int> heads_;
    std::vector<int> next_;
};

}  // namespace gobo::halftone
