#include "density_grid.hpp"

#include <cmath>

namespace gobo::halftone {
namespace {

/// The share of its cells that hold a point, where most points are.
constexpr double good_density = 0.17;
constexpr double most_density = 0.9;

struct MapStatistics {
    void add(const std::uint8_t* row, int width) {
        std::uint32_t row_sum = 0;
        std::uint32_t row_squares = 0;
        std::uint8_t row_peak = 0;
        for (int x = 0; x < width; ++x) {
            row_sum += row[x];
            row_squares += static_cast<std::uint16_t>(row[x] * row[x]);
            row_peak = std::max(row_peak, row[x]);
        }
        sum += row_sum;
        squares += row_squares;
        peak = std::max<double>(peak, row_peak);
    }

    /// The shade under the average point.
    double typical() const { return squares / sum; }

    double sum = 0;
    double squares = 0;
    double peak = 0;
};

/// The mean of the map's rows from `top` to `bottom`, which need not be whole, summed along the row.
void sum_rows(Shades map, double top, double bottom, std::vector<float>& means,
              std::vector<double>& running) {
    std::ranges::fill(means, 0);
    for (int y = static_cast<int>(top); y < std::min<double>(bottom, map.height); ++y) {
        const auto share =
            static_cast<float>((std::min<double>(bottom, y + 1) - std::max<double>(top, y)) / (bottom - top));
        const std::uint8_t* row = map.row(y);
        for (int x = 0; x < map.width; ++x) means[x] += share * row[x];
    }
    double total = 0;
    int x = 0;
    // Four at a time, so that one sum in four waits for the one before.
    for (; x + 4 <= map.width; x += 4) {
        double four = 0;
        for (int i = 0; i < 4; ++i) running[x + i + 1] = total + (four += means[x + i]);
        total += four;
    }
    for (; x < map.width; ++x) running[x + 1] = total += means[x];
}

/// Each cell is the mean of the area that it covers, times `gain`.
DensityGrid resample(Shades map, int columns, int rows, double gain, MapStatistics& survey) {
    constexpr int margin = DensityGrid::margin;
    DensityGrid grid{{columns + 2 * margin, rows + margin}, columns, rows};
    std::vector<int> pixels(columns + 1);
    std::vector<double> parts(columns + 1);
    for (int x = 0; x <= columns; ++x) {
        const double edge = static_cast<double>(x) * map.width / columns;
        pixels[x] = static_cast<int>(edge);
        parts[x] = edge - pixels[x];
    }
    std::vector<float> means(map.width + 1);
    std::vector<double> running(map.width + 1);
    std::vector<double> edges(columns + 1);
    const auto edge_of = [&](int y) { return static_cast<double>(y) * map.height / rows; };
    const double scale = gain * columns / map.width;
    for (int y = 0; y < rows; ++y) {
        std::uint8_t* const row = grid.shades.row(margin + y) + margin;
        if (y > 0 && edge_of(y + 1) <= std::floor(edge_of(y - 1)) + 1) {
            std::copy_n(grid.shades.row(margin + y - 1) + margin, columns, row);
        } else {
            sum_rows(map, edge_of(y), edge_of(y + 1), means, running);
            for (int x = 0; x <= columns; ++x) edges[x] = running[pixels[x]] + parts[x] * means[pixels[x]];
            const double* const from = edges.data();
            for (int x = 0; x < columns; ++x)
                row[x] = static_cast<std::uint8_t>(
                    std::min(static_cast<int>((from[x + 1] - from[x]) * scale + 0.499), 255));
        }
        std::fill_n(row - margin, margin, row[0]);
        std::fill_n(row + columns, margin, row[columns - 1]);
        survey.add(row, columns);
    }
    for (int y = 0; y < margin; ++y)
        std::copy_n(grid.shades.row(margin), columns + 2 * margin, grid.shades.row(y));
    grid.sum = survey.sum;
    grid.gain = gain;
    return grid;
}

/// Columns and rows, for about so many cells that are about square.
std::pair<int, int> shape_for(Shades map, double cells) {
    const auto side = [](double length) {
        return static_cast<int>(std::clamp<double>(std::round(length), 1, max_side));
    };
    const int columns = side(std::sqrt(cells * map.width / map.height));
    const int rows = side(cells / columns);
    return {side(cells / rows), rows};
}

}  // namespace

DensityGrid DensityGrid::for_count(Shades map, int count) {
    MapStatistics survey;
    for (int y = 0; y < map.height; ++y) survey.add(map.row(y), map.width);
    const double mean = survey.sum / map.width / map.height;
    const double most_cells = std::max(48e6, 10.0 * count);
    double typical = survey.typical();
    double peak = survey.peak;
    // Cells that are larger than the map's details even them out, and then fewer cells will do.
    for (int round = 0;; ++round) {
        const double least_cells = count / mean * peak / most_density;
        const double cells =
            std::max(std::min(count / mean * typical / good_density, most_cells), least_cells);
        const auto [columns, rows] = shape_for(map, cells);
        if (cells > most_cells || 1.05 * columns * rows + 2 < least_cells) {
            refuse<Error>(count,
                          " points cannot fit on so small a part of the map; ask for fewer, or crop the map "
                          "to its bright part");
        }
        MapStatistics found;
        // A whole gain keeps the shades of a dim map in proportion.
        const double gain = std::max(std::floor(255 / peak), 1.0);
        DensityGrid grid = resample(map, columns, rows, gain, found);
        if (found.sum > 0 && (round >= 8 || found.typical() > 0.6 * gain * typical)) return grid;
        peak = std::max(found.peak, 1.0) / gain;
        typical = found.sum > 0 ? found.typical() / gain : peak;
    }
}

DensityGrid DensityGrid::of(Shades map) {
    MapStatistics survey;
    return resample(map, map.width, map.height, 1, survey);
}

}  // namespace gobo::halftone
