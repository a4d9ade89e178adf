#include "mask_shapes.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace gobo {
namespace {

std::uint8_t coverage(double inside) {
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(inside + 0.5, 0.0, 1.0)));
}

/// Gives each pixel the largest or least of itself and its two neighbours this far away. The edges repeat.
template <class Pick>
void spread(PlaneView from, PlaneView to, int across, int down, Pick pick) {
    const int width = from.size.width;
    const int margin = std::min(across, width);
    for (int y = 0; y < from.size.height; ++y) {
        const std::uint8_t* before = from.row(std::clamp(y - down, 0, from.size.height - 1));
        const std::uint8_t* after = from.row(std::clamp(y + down, 0, from.size.height - 1));
        const std::uint8_t* here = from.row(y);
        std::uint8_t* __restrict out = to.row(y);
        for (int x = 0; x < margin; ++x) out[x] = pick(here[x], before[0]);
        for (int x = margin; x < width; ++x) out[x] = pick(here[x], before[x - margin]);
        for (int x = 0; x < width - margin; ++x) out[x] = pick(out[x], after[x + margin]);
        for (int x = width - margin; x < width; ++x) out[x] = pick(out[x], after[width - 1]);
    }
}

}  // namespace

void draw_ellipse(PlaneView mask, Point center, Point size) {
    const auto [width, height] = mask.size;
    const double across = std::max(size.x * width / 2, 1e-3);
    const double down = std::max(size.y * height / 2, 1e-3);
    for (int y = 0; y < height; ++y) {
        const double v = (y + 0.5 - center.y * height) / down;
        for (int x = 0; x < width; ++x) {
            const double u = (x + 0.5 - center.x * width) / across;
            const double radius = std::sqrt(u * u + v * v);
            // The distance from the edge, to first order, is the radius's distance from 1 over its slope.
            const double slope = std::sqrt(u * u / (across * across) + v * v / (down * down));
            mask.row(y)[x] = radius == 0 ? 255 : coverage((1 - radius) * radius / slope);
        }
    }
}

void draw_rect(PlaneView mask, Point center, Point size) {
    const auto [width, height] = mask.size;
    const auto share = [](int at, int side, double middle, double length) {
        return length == 0 ? std::uint8_t{0}
                           : coverage(length * side / 2 - std::abs(at + 0.5 - middle * side));
    };
    std::uint8_t* columns = mask.row(0);
    for (int x = 0; x < width; ++x) columns[x] = share(x, width, center.x, size.x);
    for (int y = height - 1; y >= 0; --y) {
        const std::uint8_t row = share(y, height, center.y, size.y);
        std::transform(columns, columns + width, mask.row(y),
                       [row](std::uint8_t column) { return multiply_bytes(column, row); });
    }
}

void stretch_levels(PlaneView from, PlaneView to, int low, int high) {
    const int gain = ceil_div(255 * 256, high - low);
    for (int y = 0; y < from.size.height; ++y) {
        std::transform(from.row(y), from.row(y) + from.size.width, to.row(y), [=](std::uint8_t level) {
            return static_cast<std::uint8_t>(std::clamp(((level - low) * gain) >> 8, 0, 255));
        });
    }
}

void invert_mask(PlaneView from, PlaneView to) {
    for (int y = 0; y < from.size.height; ++y) {
        std::transform(from.row(y), from.row(y) + from.size.width, to.row(y),
                       [](std::uint8_t level) { return static_cast<std::uint8_t>(255 - level); });
    }
}

/// An octagon is the sum of four lines, and each pass can treble a line's length.
void grow_mask(PlaneView mask, int radius, BytePlane& room) {
    const int slanted = static_cast<int>(0.29 * std::abs(radius));
    const int straight = std::abs(radius) - 2 * slanted;
    PlaneView from = mask;
    PlaneView to = room.resize(mask.size);
    for (const auto [across, down, length] : {std::array{1, 0, straight}, std::array{0, 1, straight},
                                              std::array{1, 1, slanted}, std::array{1, -1, slanted}}) {
        for (int reached = 0; reached < length; std::swap(from, to)) {
            const int step = std::min(2 * reached + 1, length - reached);
            if (radius > 0) {
                spread(from, to, across * step, down * step,
                       [](std::uint8_t a, std::uint8_t b) { return std::max(a, b); });
            } else {
                spread(from, to, across * step, down * step,
                       [](std::uint8_t a, std::uint8_t b) { return std::min(a, b); });
            }
            reached += step;
        }
    }
    if (from.plane.data != mask.plane.data) copy(from, mask);
}

/// A quarter is enough, so that an effect that hides errs towards hiding more.
void snap_to_tiles(PlaneView from, PlaneView to, Size tile, bool holds, std::vector<std::uint8_t>& selected) {
    const auto [width, height] = from.size;
    selected.resize(static_cast<std::size_t>(ceil_div(width, tile.width)) * ceil_div(height, tile.height));
    std::uint8_t* chosen = selected.data();
    std::vector<std::uint32_t> sums(width);
    for (int top = 0; top < height; top += tile.height) {
        const int bottom = std::min(top + tile.height, height);
        std::ranges::fill(sums, 0);
        for (int y = top; y < bottom; ++y)
            std::transform(sums.begin(), sums.end(), from.row(y), sums.begin(), std::plus());
        for (int left = 0; left < width; left += tile.width, ++chosen) {
            const int columns = std::min(tile.width, width - left);
            const std::int64_t sum = std::reduce(&sums[left], &sums[left] + columns, std::int64_t{0});
            *chosen =
                sum > std::int64_t{holds && *chosen != 0 ? 24 : 64} * columns * (bottom - top) ? 255 : 0;
            std::memset(to.row(top) + left, *chosen, columns);
        }
        for (int y = top + 1; y < bottom; ++y) std::memcpy(to.row(y), to.row(top), width);
    }
}

}  // namespace gobo
