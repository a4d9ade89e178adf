#include "exact_count.hpp"
#include "spacing.hpp"

namespace gobo::halftone {

std::vector<Point> jigsaw(int columns, int rows, const ScatterOptions& options) {
    if (columns < 2 || rows < 2) refuse("a jigsaw has at least 2x2 pieces, not ", columns, "x", rows);
    if (std::max(columns, rows) > max_side / 2 || columns * rows > max_points) {
        refuse("a jigsaw of ", columns, "x", rows, " is past the limit of ", max_side / 2,
               " pieces a side and 10 million in all");
    }
    // With an odd number of pieces, the centre's edge runs through cells, which stay clear too.
    const auto is_central = [](int cell, int pieces) {
        return 2 * cell + 2 > pieces && 2 * cell < 3 * pieces;
    };
    Plane<std::uint8_t> table(2 * columns, 2 * rows);
    for (int y = 0; y < 2 * rows; ++y) {
        for (int x = 0; x < 2 * columns; ++x)
            table.row(y)[x] = is_central(x, columns) && is_central(y, rows) ? 0 : 255;
    }
    // At a third, diffusion draws slanted chains unless it has more noise than points need.
    ScatterOptions rougher = options;
    rougher.noise = std::min(5 * options.noise, std::max(options.noise, 1.0));
    std::vector<Point> places;
    Marks(DensityGrid::of(table.view()), columns * rows, rougher).for_each([&](int x, int y) {
        places.push_back({static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F});
    });
    shuffle(places, options.seed);
    return places;
}

}  // namespace gobo::halftone
