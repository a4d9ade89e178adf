#include "relaxation.hpp"

#include <cmath>

#include "neighbours.hpp"
#include "spacing.hpp"
#include "tone.hpp"

namespace gobo::halftone {
namespace {

/// Points to a cell, between which diffusion is even enough alone.
constexpr double least_even_density = 0.12;
constexpr double most_even_density = 0.22;

// In spacings, the side of the square that a point has to itself. At 1.07 they would lock into a lattice.
constexpr float wanted_gap = 0.92F;
constexpr float pair_reach = 1.3F;

constexpr int sweeps = 8;

/// Below this it leaves wide gaps. Points that move so far meet new neighbours, and get more rounds.
constexpr double clumped_density = 0.02;
constexpr int rounds = 4;

class Relaxation {
public:
    Relaxation(std::vector<Point>& points, Shades map, const DensityGrid& grid)
        : points_(points),
          map_(map),
          grid_(grid),
          columns_a_pixel_(static_cast<float>(grid.columns) / static_cast<float>(map.width)),
          rows_a_pixel_(static_cast<float>(grid.rows) / static_cast<float>(map.height)) {
        for (int shade = 0; shade < 256; ++shade) {
            const double density = std::max(shade, 1) * static_cast<double>(points.size()) / grid.sum;
            spacings_[shade] = static_cast<float>(1 / std::sqrt(density * columns_a_pixel_ * rows_a_pixel_));
            is_loose_[shade] = density < least_even_density || density > most_even_density;
            is_clumped_[shade] = density < clumped_density;
        }
    }

    void run(std::uint64_t seed) {
        for (int round = 0; round < rounds; ++round) {
            if (std::ranges::none_of(points_, [&](Point point) { return is_loose_[shade_at(point)]; }))
                return;
            shades_.resize(points_.size());
            std::ranges::transform(points_, shades_.begin(), [&](Point point) { return shade_at(point); });
            const std::vector<std::pair<int, int>> pairs = near_pairs();
            for (int sweep = 0; sweep < sweeps; ++sweep) {
                for (const auto& [a, b] : pairs) push(a, b, seed + round * sweeps + sweep);
            }
            is_loose_ = is_clumped_;
        }
    }

private:
    std::uint8_t shade_at(Point point) const {
        const int column = std::min(static_cast<int>(point.x * columns_a_pixel_), grid_.columns - 1);
        const int row = std::min(static_cast<int>(point.y * rows_a_pixel_), grid_.rows - 1);
        return grid_.shades.view().row(DensityGrid::margin + row)[DensityGrid::margin + column];
    }

    int pixel_at(Point point) const { return map_.row(static_cast<int>(point.y))[static_cast<int>(point.x)]; }

    /// That of the denser, so that a sparse area clears no border in its neighbour.
    float spacing_of(int a, int b) const { return spacings_[std::max(shades_[a], shades_[b])]; }

    /// The first of each is loose.
    std::vector<std::pair<int, int>> near_pairs() const {
        const float usual = 2.5F / std::sqrt(columns_a_pixel_ * rows_a_pixel_);
        Neighbours neighbours(points_, map_, pair_reach * usual);
        for (int i = 0; i < std::ssize(points_); ++i) neighbours.add(i);
        std::vector<std::pair<int, int>> pairs;
        for (int a = 0; a < std::ssize(points_); ++a) {
            if (!is_loose_[shades_[a]]) continue;
            const auto visit = [&](int b) {
                const float dx = points_[a].x - points_[b].x;
                const float dy = points_[a].y - points_[b].y;
                const float reach = pair_reach * spacing_of(a, b);
                if (dx * dx + dy * dy < reach * reach && (b > a || !is_loose_[shades_[b]]))
                    pairs.emplace_back(a, b);
            };
            neighbours.around(points_[a], visit, static_cast<int>(std::ceil(spacings_[shades_[a]] / usual)));
        }
        return pairs;
    }

    void push(int a, int b, std::uint64_t seed) {
        float dx = points_[a].x - points_[b].x;
        float dy = points_[a].y - points_[b].y;
        const float wanted = wanted_gap * spacing_of(a, b);
        const float squared = dx * dx + dy * dy;
        if (squared >= 0.92F * wanted * wanted || squared == 0) return;
        const float share = 0.5F * (wanted / std::sqrt(squared) - 1);
        // A row would only be pushed along itself, so the push is turned a little.
        const float turn = static_cast<float>(static_cast<std::int8_t>(hashed(seed, a + b))) / 256;
        std::tie(dx, dy) = std::pair(share * (dx - turn * dy), share * (dy + turn * dx));
        move(a, dx, dy);
        if (is_loose_[shades_[b]]) move(b, -dx, -dy);
    }

    /// A point keeps to its own shade, and slides along an edge.
    void move(int index, float dx, float dy) {
        Point& point = points_[index];
        const int own = shades_[index];
        for (const Point to : {Point{point.x + dx, point.y + dy}, Point{point.x + dx, point.y},
                               Point{point.x, point.y + dy}}) {
            if (!is_lit(map_, to) || 2 * shade_at(to) < own || shade_at(to) > 2 * own + 1 ||
                2 * pixel_at(to) < pixel_at(point))
                continue;
            point = to;
            return;
        }
    }

    std::vector<Point>& points_;
    Shades map_;
    const DensityGrid& grid_;
    float columns_a_pixel_;
    float rows_a_pixel_;
    // By the grid's shade. Spacings are in pixels.
    std::array<float, 256> spacings_{};
    std::array<bool, 256> is_loose_{};
    std::array<bool, 256> is_clumped_{};
    /// Where each point began.
    std::vector<std::uint8_t> shades_;
};

}  // namespace

void relax(std::vector<Point>& points, Shades map, const DensityGrid& grid, std::uint64_t seed) {
    Relaxation(points, map, grid).run(seed);
}

}  // namespace gobo::halftone
