// Draws rings, runs them through `ascii`, and writes the result to standard output as a PPM picture.

#include <cmath>
#include <gobo/engine.hpp>
#include <iostream>

int main() try {
    constexpr int width = 640;
    constexpr int height = 360;
    std::vector<std::uint8_t> rgba;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const double wave = 0.5 + 0.5 * std::cos(std::hypot(x - width / 2, y - height / 2) / 12);
            const auto shade = [wave](double most) { return static_cast<std::uint8_t>(most * wave); };
            rgba.insert(rgba.end(), {shade(255.0 * x / width), shade(220), shade(255), 255});
        }
    }

    gobo::Engine engine;
    engine.set_chain({{"ascii", {{"cell", "8"}}}});
    const gobo::ImageView result = engine.process({rgba.data(), width, height, 4 * width}, 0);

    std::cout << "P6\n" << width << ' ' << height << "\n255\n";
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x)
            std::cout.write(reinterpret_cast<const char*>(result.pixels + y * result.stride + 4 * x), 3);
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
