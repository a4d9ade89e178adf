#include "test_cards.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace gobo {
namespace {

template <class Paint>
Frame card(Size size, Paint paint) {
    Frame frame = FramePool().make({.size = size});
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x)
            std::memcpy(frame.planes[0].row(y) + 4 * x, paint(x, y).data(), 4);
    }
    return frame;
}

double level_at(int x, Size size) {
    return x / std::max(size.width - 1.0, 1.0);
}

}  // namespace

Frame ramp_card(Size size) {
    return card(size, [&](int x, int /*y*/) {
        const auto grey = static_cast<std::uint8_t>(std::lround(255 * level_at(x, size)));
        return Channels{grey, grey, grey, 255};
    });
}

Frame hues_card(Size size) {
    return card(size, [&](int x, int y) {
        const double level = level_at(x, size);
        const double hue = 6.0 * y / size.height;
        const double chroma = 1 - std::abs(2 * level - 1);
        const auto channel = [&](double turn) {
            const double pure = std::clamp(std::abs(std::fmod(hue + turn, 6) - 3) - 1, 0.0, 1.0);
            return static_cast<std::uint8_t>(std::lround(255 * (level + chroma * (pure - 0.5))));
        };
        return Channels{channel(0), channel(4), channel(2), 255};
    });
}

Frame greys_card(Size size) {
    constexpr std::array<std::uint8_t, 12> greys{4, 16, 32, 64, 85, 112, 128, 170, 192, 224, 240, 251};
    return card(size, [&](int x, int y) {
        const std::uint8_t grey = greys.at(y * 3 / size.height * 4 + x * 4 / size.width);
        return Channels{grey, grey, grey, 255};
    });
}

}  // namespace gobo
