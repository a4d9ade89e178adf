#pragma once

#include <cmath>
#include <random>

#include "frames.hpp"

namespace gobo::test {

/// Draws from a seed in a way that is the same with every standard library.
class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}

    int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
    bool one_in(int odds) { return between(1, odds) == 1; }
    std::uint8_t byte() { return static_cast<std::uint8_t>(engine_()); }
    Rgba color() { return {byte(), byte(), byte(), byte()}; }

private:
    std::mt19937 engine_;
};

inline FrameFormat random_format(Dice& dice, Size size) {
    FrameFormat format{
        .size = size, .layout = static_cast<Layout>(dice.between(0, 3)), .alpha = dice.one_in(3)};
    if (!format.is_rgb()) {
        format.tags = {.matrix = static_cast<Matrix>(dice.between(0, 2)),
                       .range = static_cast<Range>(dice.between(0, 1))};
    }
    return format;
}

/// Rings, so edges run every way, with flat parts, hard black and white, and noise. `shift` moves them.
inline Frame random_scene(Dice& dice, const FrameFormat& format, int shift = 0) {
    const int noise = dice.between(0, 6);
    return painted(format, [&](int x, int y) {
        const int ring = static_cast<int>(std::hypot(x - 30 + shift, y - 20) / 11);
        if (ring % 7 == 6) return dice.color();
        constexpr std::array<Rgba, 6> inks{{{0, 0, 0},
                                            {255, 255, 255},
                                            {200, 40, 40, 128},
                                            {30, 110, 120},
                                            {20, 20, 20, 0},
                                            {224, 172, 140}}};
        Rgba color = inks.at(ring % 7);
        if (ring % 7 > 1) color.g += dice.between(0, noise) + x / 8;
        return color;
    });
}

}  // namespace gobo::test
