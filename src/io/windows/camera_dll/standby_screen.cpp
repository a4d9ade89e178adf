#include "standby_screen.hpp"

#include <algorithm>
#include <string_view>

namespace gobo::vcam {
namespace {

struct Color {
    int red;
    int green;
    int blue;

    int luma() const { return (16'829 * red + 33'039 * green + 6'416 * blue + (33 << 15)) >> 16; }
    int cb() const { return (-9'714 * red - 19'070 * green + 28'784 * blue + (257 << 15)) >> 16; }
    int cr() const { return (28'784 * red - 24'103 * green - 4'681 * blue + (257 << 15)) >> 16; }
};

constexpr Color stage{0x12, 0x14, 0x19};
constexpr Color glow{0x33, 0x2a, 0x1f};
constexpr Color amber{0xff, 0xb4, 0x54};
constexpr Color ink{0xe8, 0xea, 0xee};

constexpr std::string_view words = "Gobo is not running";
constexpr std::string_view letters = "Gbginorstu";
constexpr int letter_width = 6;

/// A byte for each row of each letter, with the left of its five columns in bit 4.
constexpr std::array<std::array<std::uint8_t, 9>, letters.size()> shapes{{
    {14, 17, 16, 23, 17, 17, 14},
    {16, 16, 30, 17, 17, 17, 30},
    {0, 0, 15, 17, 17, 17, 15, 1, 14},
    {4, 0, 12, 4, 4, 4, 14},
    {0, 0, 30, 17, 17, 17, 17},
    {0, 0, 14, 17, 17, 17, 14},
    {0, 0, 22, 25, 16, 16, 16},
    {0, 0, 15, 16, 14, 1, 30},
    {8, 8, 30, 8, 8, 9, 6},
    {0, 0, 17, 17, 17, 17, 15},
}};

bool is_lettered(int column, int row) {
    if (column < 0 || row < 0 || row >= 9 || column >= letter_width * std::ssize(words)) return false;
    const std::size_t letter = letters.find(words[column / letter_width]);
    return letter != std::string_view::npos && (shapes[letter][row] << column % letter_width & 16) != 0;
}

/// The logo, a disc with seven holes, in a pool of halftone light; and the words below it.
class StandbyScreen {
public:
    explicit StandbyScreen(const FrameRequest& request)
        : dot_(std::max(1, static_cast<int>(std::min(request.width / 200, request.height / 140)))),
          radius_(22.0F * dot_),
          middle_x_(static_cast<int>(request.width / 2)),
          middle_y_(static_cast<int>(request.height / 2) - 12 * dot_) {}

    Color at(int x, int y) const {
        const int left = middle_x_ - letter_width * static_cast<int>(words.size()) * dot_ / 2;
        const int top = middle_y_ + 38 * dot_;
        if (x >= left && y >= top && is_lettered((x - left) / dot_, (y - top) / dot_)) return ink;

        const float across = static_cast<float>(x - middle_x_) + 0.5F;
        const float down = static_cast<float>(y - middle_y_) + 0.5F;
        const float light = 1 - (across * across + down * down) / (12 * radius_ * radius_);
        const float cell = 4.0F * dot_;
        const auto from_centre = [&](int place) {
            return static_cast<float>(place % (4 * dot_)) + 0.5F - cell / 2;
        };
        const Color behind =
            light > 0 ? mix(stage, glow, inside(from_centre(x), from_centre(y), 0.45F * cell * light))
                      : stage;

        float disc = inside(across, down, radius_);
        if (disc == 0) return behind;
        disc -= inside(across, down, 0.22F * radius_);
        // The six holes are mirror images of these two.
        const float right = std::max(across, -across);
        const float lower = std::max(down, -down);
        disc -= inside(right, lower - 0.6F * radius_, 0.18F * radius_);
        disc -= inside(right - 0.52F * radius_, lower - 0.3F * radius_, 0.18F * radius_);
        return mix(behind, amber, disc);
    }

private:
    /// How much of the pixel a circle covers. Near its edge, (r^2 - d^2) / 2r is r - d.
    static float inside(float x, float y, float radius) {
        return std::clamp((radius * radius - x * x - y * y) / (2 * radius) + 0.5F, 0.0F, 1.0F);
    }

    static Color mix(Color from, Color to, float share) {
        const auto between = [&](int first, int last) {
            return first + static_cast<int>(static_cast<float>(last - first) * share);
        };
        return {between(from.red, to.red), between(from.green, to.green), between(from.blue, to.blue)};
    }

    int dot_;
    float radius_;
    int middle_x_;
    int middle_y_;
};

}  // namespace

void paint_standby(const FrameRequest& request, std::uint8_t* picture) {
    const StandbyScreen standby(request);
    const auto width = static_cast<int>(request.width);
    const auto height = static_cast<int>(request.height);
    std::uint8_t* const chroma = picture + width * height;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const Color color = standby.at(x, y);
            std::uint8_t* const pixel = picture + (y * width + x) * (bits_of(request.pixels) / 8);
            const int sample = y / 2 * (width / 2) + x / 2;
            if (request.is_rgb()) {
                pixel[0] = color.blue;
                pixel[1] = color.green;
                pixel[2] = color.red;
                if (request.pixels == Pixels::rgb32) pixel[3] = 255;
                continue;
            }
            pixel[0] = color.luma();
            if (request.pixels == Pixels::yuy2) {
                pixel[1] = x % 2 == 0 ? color.cb() : color.cr();
            } else {
                const bool woven = request.pixels == Pixels::nv12;
                chroma[woven ? 2 * sample : sample] = color.cb();
                chroma[woven ? 2 * sample + 1 : sample + width * height / 4] = color.cr();
            }
        }
    }
}

}  // namespace gobo::vcam
