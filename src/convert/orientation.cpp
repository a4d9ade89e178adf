#include <cstring>

#include "convert.hpp"

namespace gobo {

Frame make_upright(const Frame& picture, int orientation) {
    if (orientation < 2 || orientation > 8) return picture;
    const auto [width, height] = picture.format.size;
    const bool transposed = orientation >= 5;
    const bool from_right = orientation % 4 == 3 || orientation == 2 || orientation == 8;
    const bool from_bottom = orientation % 4 == 3 || orientation == 4 || orientation == 6;
    Frame upright = FramePool().make(
        {.size = transposed ? Size{height, width} : Size{width, height}, .alpha = picture.format.alpha});
    for (int y = 0; y < height; ++y) {
        const std::uint8_t* row = picture.planes[0].row(from_bottom ? height - 1 - y : y);
        for (int x = 0; x < width; ++x) {
            std::memcpy(upright.planes[0].row(transposed ? x : y) + 4 * (transposed ? y : x),
                        row + 4 * (from_right ? width - 1 - x : x), 4);
        }
    }
    return upright;
}

}  // namespace gobo
