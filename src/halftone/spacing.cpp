#include "spacing.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "neighbours.hpp"
#include "tone.hpp"
#include "words.hpp"

namespace gobo::halftone {
namespace {

[[noreturn]] void refuse_distance(Shades map, std::size_t count, double distance) {
    double lit = 0;
    for (int y = 0; y < map.height; ++y) lit += map.width - std::count(map.row(y), map.row(y) + map.width, 0);
    const double fitting = std::min(0.95 * std::sqrt(lit / static_cast<double>(count)), 0.9 * distance);
    const double digit = std::pow(10, std::floor(std::log10(fitting)) - 1);
    refuse<Error>(count, " points cannot fit on this map at a distance of ", distance,
                  "; ask for fewer, or for a distance of about ", std::floor(fitting / digit) * digit);
}

class PointSpacer {
public:
    PointSpacer(std::vector<Point>& points, Shades map, double distance, std::uint64_t seed)
        : points_(points),
          map_(map),
          neighbours_(points, map, distance),
          restless_(points.size(), 1),
          seed_(seed) {}

    /// Pushes each pair that is too near, and counts them.
    std::int64_t sweep(bool may_leap) {
        neighbours_.clear();
        for (int i = 0; i < std::ssize(points_); ++i) neighbours_.add(i);
        std::int64_t clashes = 0;
        for (int i = 0; i < std::ssize(points_); ++i) {
            if (restless_[i] == 0) continue;
            --restless_[i];
            neighbours_.around(points_[i], [&](int j) {
                if (j == i || !neighbours_.too_near(points_[i], points_[j])) return;
                ++clashes;
                if (!may_leap || !leap(i)) push(points_[i], points_[j]);
                // They must be looked at again once they have been filed where they now are.
                restless_[i] = restless_[j] = 2;
            });
        }
        return clashes;
    }

private:
    double random() { return static_cast<double>(hashed(seed_, draws_++) >> 11) * 0x1p-53; }

    /// Along an edge, if not across it.
    void move(Point& point, double dx, double dy) const {
        const Point goal{static_cast<float>(point.x + dx), static_cast<float>(point.y + dy)};
        for (const Point to : {goal, Point{goal.x, point.y}, Point{point.x, goal.y}}) {
            if (!is_lit(map_, to)) continue;
            point = to;
            return;
        }
    }

    void push(Point& a, Point& b) {
        const double reach = neighbours_.reach();
        // The shake frees points that have lined up.
        const double dx = a.x - b.x + (random() - 0.5) * 0.05 * reach;
        const double dy = a.y - b.y + (random() - 0.5) * 0.05 * reach;
        const double gap = std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
        const double share = (0.9 * (reach - gap) + 0.004 * reach) / std::sqrt(dx * dx + dy * dy);
        move(a, dx * share, dy * share);
        move(b, -dx * share, -dy * share);
    }

    /// From a part of the map that is full to one that has room, which pushing may never reach.
    bool leap(int index) {
        for (int attempt = 0; attempt < 8; ++attempt) {
            const Point to{static_cast<float>(random() * map_.width),
                           static_cast<float>(random() * map_.height)};
            if (!is_lit(map_, to) || !neighbours_.is_free(to)) continue;
            points_[index] = to;
            return true;
        }
        return false;
    }

    std::vector<Point>& points_;
    Shades map_;
    Neighbours neighbours_;
    /// How many more sweeps are to look at each point.
    std::vector<std::uint8_t> restless_;
    std::uint64_t seed_;
    std::uint64_t draws_ = 0;
};

}  // namespace

// Oler's inequality, which the hexagonal packing meets.
void check_room(Shades map, int count, double distance) {
    const double across = map.width / distance;
    const double down = map.height / distance;
    if (count > 2 / std::numbers::sqrt3 * across * down + across + down + 1)
        refuse_distance(map, count, distance);
}

void push_apart(std::vector<Point>& points, Shades map, double distance, std::uint64_t seed) {
    PointSpacer crowd(points, map, distance, seed);
    const int timeout = std::clamp(4'000'000 / static_cast<int>(points.size()), 24, 400);
    std::int64_t fewest = INT64_MAX;
    for (int sweep = 0, stalled = 0; stalled < timeout; ++sweep, ++stalled) {
        const std::int64_t clashes = crowd.sweep(sweep >= 20 && sweep % 4 == 0);
        if (clashes == 0) return;
        if (clashes < fewest - fewest / 10) {
            fewest = clashes;
            stalled = 0;
        }
    }
    refuse_distance(map, points.size(), distance);
}

// In random order, which favours no direction.
void thin_out(std::vector<Point>& points, Shades map, double distance, std::uint64_t seed) {
    shuffle(points, seed);
    Neighbours kept(points, map, distance);
    int count = 0;
    for (const Point point : points) {
        if (!kept.is_free(point)) continue;
        points[count] = point;
        kept.add(count++);
    }
    points.resize(count);
    std::ranges::sort(points, {}, [](Point point) { return std::pair(point.y, point.x); });
}

void shuffle(std::span<Point> points, std::uint64_t seed) {
    for (std::size_t left = points.size(); left > 1; --left)
        std::swap(points[left - 1], points[hashed(~seed, left) % left]);
}

}  // namespace gobo::halftone
