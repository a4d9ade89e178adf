#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "gobo/halftone.hpp"
#include "tone.hpp"
#include "words.hpp"

namespace gobo::halftone {

/// A grid that owns its cells. Each row has spare ones after it, for a loop that ends on a whole vector.
template <class T>
class Plane {
public:
    Plane() = default;
    Plane(int width, int height) { resize(width, height); }

    /// True if the size has changed, which sets every cell to 0.
    bool resize(int width, int height) {
        if (width == width_ && height == height_) return false;
        width_ = width;
        height_ = height;
        cells_.assign(static_cast<std::size_t>(stride()) * height, 0);
        return true;
    }

    void assign(Grid<const T> from) {
        resize(from.width, from.height);
        for (int y = 0; y < height_; ++y) std::copy_n(from.row(y), width_, row(y));
    }

    T* row(int y) { return cells_.data() + y * stride(); }
    Grid<T> grid() { return {cells_.data(), width_, height_, stride()}; }
    Grid<const T> view() const { return {cells_.data(), width_, height_, stride()}; }

private:
    /// An odd number of cache lines, so that a column's cells do not all fall in a few sets of the cache.
    std::ptrdiff_t stride() const { return (width_ + 63) / 128 * 128 + 64 + 128; }

    int width_ = 0;
    int height_ = 0;
    std::vector<T> cells_;
};

template <class T>
void check_grid(Grid<T> grid) {
    if (grid.data == nullptr || grid.width < 1 || grid.height < 1) refuse("the grid has no cells");
    if (grid.width > max_side || grid.height > max_side ||
        std::int64_t{grid.width} * grid.height > max_cells) {
        refuse("a grid of ", grid.width, "x", grid.height, " is past the limit of ", max_side,
               " cells a side and ", max_cells / 1'000'000, " million in all");
    }
    if (std::abs(grid.stride) < grid.width) refuse("the grid's stride is less than its width");
}

/// Random bytes for row `y`, which has room for a multiple of eight.
inline void fill_noise(std::uint64_t seed, int y, int width, std::uint8_t* row) {
    const std::uint64_t row_seed = hashed(hashed(seed, 0), y);
    for (int x = 0; x < width; x += 8) {
        const std::uint64_t bits = hashed(row_seed, x);
        std::memcpy(row + x, &bits, sizeof bits);
    }
}

}  // namespace gobo::halftone
