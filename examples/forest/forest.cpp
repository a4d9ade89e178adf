// Makes an island for a game, and prints it: the ground by dithering its height, the trees by scattering.

#include <algorithm>
#include <cmath>
#include <gobo/halftone.hpp>
#include <iostream>
#include <string>

namespace halftone = gobo::halftone;

int main() try {
    constexpr int width = 72;
    constexpr int height = 24;
    std::vector<std::uint8_t> heights(width * height);
    std::vector<std::uint8_t> soil(width * height);
    for (int i = 0; i < width * height; ++i) {
        const int row = i / width;
        const double from_peak = std::hypot(2.0 * (i % width) / width - 1, 2.0 * row / height - 1);
        heights[i] = static_cast<std::uint8_t>(std::clamp(380 * (0.95 - from_peak), 0.0, 255.0));
        soil[i] = heights[i] > 128 ? heights[i] : 0;
    }

    std::vector<std::uint8_t> ground(width * height);
    halftone::Ditherer({.kernel = halftone::Kernel::parse("stucki")}, 4)({heights.data(), width, height},
                                                                         {ground.data(), width, height});
    const std::vector<halftone::Point> trees =
        halftone::scatter({soil.data(), width, height}, {.count = 120, .min_distance = 1.5, .seed = 7});

    std::string map;
    for (const std::uint8_t level : ground) map += "~.,\""[level];
    for (const auto [x, y] : trees) map[static_cast<int>(y) * width + static_cast<int>(x)] = 'A';
    for (int y = 0; y < height; ++y) std::cout << map.substr(y * width, width) << '\n';
    std::cout << std::ranges::count(map, 'A') << " trees\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
