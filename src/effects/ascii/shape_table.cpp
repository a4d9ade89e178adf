#include "shape_table.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gobo {
namespace {

/// Each is a share of the cell's area.
struct Shape {
    double ink = 0;
    std::array<double, 3> tilts{};
};

Shape shape_of(const Mask& mask) {
    const auto [width, height] = mask.size;
    const auto half_of = [](int at, int length) {
        return at < length / 2 ? -1 : at >= length - length / 2 ? 1 : 0;
    };
    Shape shape;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const double ink = mask.at(x, y) / (255.0 * width * height);
            const int across = half_of(x, width);
            const int down = half_of(y, height);
            shape.ink += ink;
            shape.tilts[0] += 2 * ink * across;
            shape.tilts[1] += 2 * ink * down;
            shape.tilts[2] += 2 * ink * across * down;
        }
    }
    return shape;
}

/// With ink from 0 to 1, and without the lean that the whole font has: its glyphs leave a gap on one side.
std::vector<Shape> shapes_of(std::span<const Mask> masks) {
    std::vector<Shape> shapes;
    Shape sum{.ink = 1e-9};
    for (const Mask& mask : masks) {
        const Shape& shape = shapes.emplace_back(shape_of(mask));
        sum.ink += shape.ink;
        for (int i = 0; i < 3; ++i) sum.tilts.at(i) += shape.tilts.at(i);
    }
    const double least = shapes.front().ink;
    const double range = shapes.back().ink - least;
    for (std::size_t glyph = 0; glyph < shapes.size(); ++glyph) {
        Shape& shape = shapes[glyph];
        for (int i = 0; i < 3; ++i) {
            const double own = shape.tilts.at(i) - shape.ink * sum.tilts.at(i) / sum.ink;
            shape.tilts.at(i) = own / std::max(shapes.back().ink, 1e-9);
        }
        // Where no ink tells the glyphs apart, the order in which they were typed does.
        shape.ink = range > 1e-9 ? (shape.ink - least) / range
                                 : static_cast<double>(glyph) / std::max<double>(std::ssize(shapes) - 1, 1);
    }
    return shapes;
}

}  // namespace

ShapeTable::ShapeTable(std::span<const Mask> masks) : glyphs(std::size_t{tones} * tone_stride) {
    // A least-squares fit of the quarters would give the tone a weight of 4. It has more, since from a
    // distance it is all that shows. A glyph's tilt is a little exaggerated, or few would be told apart.
    constexpr double tone_weight = 12;
    constexpr double emphasis = 1.4;
    const std::vector<Shape> shapes = shapes_of(masks);
    for (int place = 0; place < std::ssize(glyphs); ++place) {
        const int tone = place / tone_stride;
        Shape wanted{.ink = tone / (tones - 1.0)};
        for (int i = 0; i < 3; ++i) {
            const int steps = place % tone_stride / stride.at(i) % (2 * reach.at(i) + 1) - reach.at(i);
            wanted.tilts.at(i) = emphasis * steps * step.at(i);
        }
        // Rounded, so that a tie goes to the same glyph on every machine.
        const auto misfit = [&](const Shape& shape) {
            const auto square = [](double value) { return value * value; };
            double sum = tone_weight * square(shape.ink - wanted.ink);
            for (int i = 0; i < 3; ++i) sum += square(shape.tilts[i] - wanted.tilts[i]);
            return static_cast<int>(sum * 1e6);
        };
        int least = misfit(shapes[0]);
        for (std::size_t glyph = 1; glyph < shapes.size(); ++glyph) {
            if (const int own = misfit(shapes[glyph]); own < least) {
                least = own;
                glyphs[place] = static_cast<std::uint8_t>(glyph);
            }
        }
    }
}

}  // namespace gobo
