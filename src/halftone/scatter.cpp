#include <cmath>

#include "exact_count.hpp"
#include "relaxation.hpp"
#include "spacing.hpp"

namespace gobo::halftone {
namespace {

/// Puts a point in a cell of a grid that covers the map.
class Placer {
public:
    Placer(Shades map, int columns, int rows, const ScatterOptions& options)
        : map_(map),
          width_(static_cast<double>(map.width) / columns),
          height_(static_cast<double>(map.height) / rows),
          jitter_(options.jitter * 0.99 * 0x1p-32),
          seed_(hashed(options.seed, UINT32_MAX)) {}

    /// The point avoids a pixel that is black, or darker than `least`.
    Point operator()(int column, int row, double least = 0) const {
        const std::uint64_t bits = hashed(seed_, row * max_side + column);
        const Point point{
            static_cast<float>((column + 0.5 + jitter_ * static_cast<std::int32_t>(bits)) * width_),
            static_cast<float>((row + 0.5 + jitter_ * static_cast<std::int32_t>(bits >> 32)) * height_)};
        const bool suits =
            is_lit(map_, point) && map_.row(static_cast<int>(point.y))[static_cast<int>(point.x)] >= least;
        return suits ? point : on_lit_pixel(column, row, bits);
    }

private:
    /// For a cell that is partly dark: picks one of its pixels by shade.
    Point on_lit_pixel(int column, int row, std::uint64_t bits) const {
        const auto overlap = [](int pixel, int cell, double size) {
            return std::pair(std::max<double>(pixel, cell * size),
                             std::min<double>(pixel + 1, (cell + 1) * size));
        };
        Point chosen;
        double total = 0;
        for (auto y = static_cast<int>(row * height_); y < std::min<double>((row + 1) * height_, map_.height);
             ++y) {
            for (auto x = static_cast<int>(column * width_);
                 x < std::min<double>((column + 1) * width_, map_.width); ++x) {
                const auto [left, right] = overlap(x, column, width_);
                const auto [top, bottom] = overlap(y, row, height_);
                const double weight = map_.row(y)[x] * (right - left) * (bottom - top);
                total += weight;
                bits = hashed(bits, 0);
                if (weight <= 0 || static_cast<double>(bits >> 32) * 0x1p-32 * total > weight) continue;
                const auto inside = [](double point, int pixel) {
                    return std::min(static_cast<float>(point),
                                    std::nextafter(static_cast<float>(pixel + 1), 0.0F));
                };
                chosen = {inside((left + right) / 2, x), inside((top + bottom) / 2, y)};
            }
        }
        return chosen;
    }

    Shades map_;
    double width_;
    double height_;
    double jitter_;
    std::uint64_t seed_;
};

bool is_black(Shades map) {
    for (int y = 0; y < map.height; ++y) {
        if (std::any_of(map.row(y), map.row(y) + map.width, std::identity())) return false;
    }
    return true;
}

std::vector<Point> by_count(Shades map, int count, const ScatterOptions& options) {
    const DensityGrid grid = DensityGrid::for_count(map, count);
    const Placer point(map, grid.columns, grid.rows, options);
    std::vector<Point> points(count);
    Marks(grid, count, options)
        .for_each([&, shades = grid.shades.view(), share = options.jitter > 0 ? 0.5 / grid.gain : 0,
                   next = points.data()](int column, int row) mutable {
            // A cell across a border owes its point to the brighter side.
            *next++ = point(column, row,
                            share * shades.row(DensityGrid::margin + row)[DensityGrid::margin + column]);
        });
    // Another kernel is chosen for its pattern, and no jitter for a grid.
    if (options.kernel == ScatterOptions().kernel && options.jitter > 0)
        relax(points, map, grid, options.seed);
    return points;
}

std::vector<Point> by_shade(Shades map, const ScatterOptions& options) {
    Plane<std::uint8_t> levels(map.width, map.height);
    Ditherer({.kernel = options.kernel, .noise = options.noise, .seed = options.seed})(map, levels.grid());
    const auto for_each_mark = [&](auto visit) {
        for (int y = 0; y < map.height; ++y) {
            for (int x = 0; x < map.width; ++x) {
                if (levels.row(y)[x] > 0 && map.row(y)[x] > 0) visit(x, y);
            }
        }
    };
    int count = 0;
    for_each_mark([&](int, int) { ++count; });
    if (count > max_points)
        refuse<Error>("this map's shades come to more than the limit of 10 million points; give a count");
    const Placer point(map, map.width, map.height, options);
    std::vector<Point> points;
    points.reserve(count);
    for_each_mark([&](int x, int y) { points.push_back(point(x, y)); });
    return points;
}

}  // namespace

std::vector<Point> scatter(Shades map, const ScatterOptions& options) {
    check_grid(map);
    check_range("jitter", options.jitter, 0, 1);
    check_range("the least distance", options.min_distance, 0, 2 * max_side);
    if (options.count && (*options.count < 0 || *options.count > max_points))
        refuse("a count of ", *options.count, " is not from 0 to the limit of 10 million points");
    if (is_black(map)) refuse<Error>("the map is all black, so there is nowhere to put a point");
    if (options.count == 0) return {};

    const double distance = options.min_distance;
    if (distance > 0 && options.count) check_room(map, *options.count, distance);
    std::vector<Point> points =
        options.count ? by_count(map, *options.count, options) : by_shade(map, options);
    if (distance > 0) (options.count ? push_apart : thin_out)(points, map, distance, options.seed);
    return points;
}

}  // namespace gobo::halftone
