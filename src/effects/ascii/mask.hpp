#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "frame.hpp"

namespace gobo {

/// How much of each pixel is ink, from 0 to 255.
struct Mask {
    explicit Mask(Size extent)
        : size(extent), pixels(extent.width * static_cast<std::size_t>(extent.height)) {}

    std::uint8_t& at(int x, int y) { return pixels[y * size.width + x]; }
    std::uint8_t at(int x, int y) const { return pixels[y * size.width + x]; }

    /// Stretched by area, so that whole multiples stay sharp and any size keeps the share of ink.
    Mask resized(Size to) const {
        Mask result(to);
        resize_into(result);
        return result;
    }

    void resize_into(Mask& result) const {
        // The length that pixel i of `count` and pixel j of `other` share, on a line count × other long.
        const auto overlap = [](int i, int count, int j, int other) {
            return std::min((i + 1) * other, (j + 1) * count) - std::max(i * other, j * count);
        };
        const Size to = result.size;
        const int area = size.width * size.height;
        for (int y = 0; y < to.height; ++y) {
            for (int x = 0; x < to.width; ++x) {
                int sum = area / 2;
                for (int v = y * size.height / to.height; v * to.height < (y + 1) * size.height; ++v) {
                    for (int u = x * size.width / to.width; u * to.width < (x + 1) * size.width; ++u) {
                        sum += at(u, v) * overlap(x, to.width, u, size.width) *
                               overlap(y, to.height, v, size.height);
                    }
                }
                result.at(x, y) = static_cast<std::uint8_t>(sum / area);
            }
        }
    }

    Size size;
    std::vector<std::uint8_t> pixels;
};

}  // namespace gobo
