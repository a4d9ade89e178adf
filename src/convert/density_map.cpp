#include "density_map.hpp"

#include <algorithm>

namespace gobo {

DensityMap DensityMap::of(const Frame& picture, bool invert, bool normalize) {
    const Size size = picture.format.size;
    DensityMap map{size, std::vector<std::uint8_t>(size.width * size.height)};
    const auto for_each_pixel = [&](auto visit) {
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x)
                visit(picture.planes[0].row(y) + 4 * x, map.shades[y * size.width + x]);
        }
    };
    int darkest = 255;
    int lightest = 0;
    for_each_pixel([&](const std::uint8_t* pixel, std::uint8_t& shade) {
        shade = static_cast<std::uint8_t>(luma_of(pixel[0], pixel[1], pixel[2]) ^ (invert ? 255 : 0));
        if (pixel[3] == 0) return;
        darkest = std::min<int>(darkest, shade);
        lightest = std::max<int>(lightest, shade);
    });
    if (!normalize || lightest <= darkest) {
        if (!picture.format.alpha) return map;
        darkest = 0;
        lightest = 255;
    }
    const int span = lightest - darkest;
    for_each_pixel([&](const std::uint8_t* pixel, std::uint8_t& shade) {
        shade = static_cast<std::uint8_t>(((shade - darkest) * pixel[3] + span / 2) / span);
    });
    return map;
}

DensityMap DensityMap::enlarged(Size to) const {
    DensityMap map{to, std::vector<std::uint8_t>(to.width * to.height)};
    for (int y = 0; y < to.height; ++y) {
        const std::uint8_t* upper = grid().row(y * size.height / to.height);
        const std::uint8_t* lower = grid().row(((y + 1) * size.height - 1) / to.height);
        for (int x = 0; x < to.width; ++x) {
            const int left = x * size.width / to.width;
            const int right = ((x + 1) * size.width - 1) / to.width;
            if (std::min({upper[left], upper[right], lower[left], lower[right]}) > 0)
                map.shades[y * to.width + x] =
                    (upper[left] + upper[right] + lower[left] + lower[right] + 2) / 4;
        }
    }
    return map;
}

}  // namespace gobo
