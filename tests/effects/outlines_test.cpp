// `edges` and `sobel` against their textbook formulas in floating point.

#include <gtest/gtest.h>

#include <numbers>

#include "kernel/direction.hpp"
#include "random_frames.hpp"
#include "rig.hpp"

namespace gobo::test {
namespace {

constexpr FrameFormat footage{.size = {60, 44}, .layout = Layout::yuv420, .tags = {.range = Range::limited}};

double luma_at(const Frame& frame, int x, int y) {
    const Size size = frame.format.size;
    return (frame.planes[0].row(std::clamp(y, 0, size.height - 1))[std::clamp(x, 0, size.width - 1)] - 16) /
           219.0;
}

double gaussian_at(const Frame& frame, int x, int y, double sigma) {
    const int radius = static_cast<int>(std::lround(2.5 * sigma));
    double sum = 0;
    double total = 0;
    for (int v = -radius; v <= radius; ++v) {
        for (int u = -radius; u <= radius; ++u) {
            const double weight = std::exp(-(u * u + v * v) / (2 * sigma * sigma));
            sum += weight * luma_at(frame, x + u, y + v);
            total += weight;
        }
    }
    return sum / total;
}

/// The largest difference in levels between the effect and `formula`, which gives luma from 0 to 1.
double worst_error(EffectRequest request, const std::function<double(const Frame&, int, int)>& formula) {
    request.params.emplace_back("autolight", "0");
    Dice dice(4);
    const Frame input = random_scene(dice, footage);
    const Frame output = Rig(request)(input);
    double worst = 0;
    for (int y = 0; y < footage.size.height; ++y) {
        for (int x = 0; x < footage.size.width; ++x)
            worst = std::max(worst, 219 * std::abs(luma_at(output, x, y) - formula(input, x, y)));
    }
    return worst;
}

TEST(Edges, FollowsXdogWithItsAuthorsSettings) {
    const EffectRequest request{
        "edges", {{"sigma", "1.4"}, {"k", "1.6"}, {"p", "21.7"}, {"epsilon", "0.795"}, {"phi", "1.7"}}};
    const auto xdog = [](const Frame& frame, int x, int y) {
        const double s = 22.7 * gaussian_at(frame, x, y, 1.4) - 21.7 * gaussian_at(frame, x, y, 1.4 * 1.6);
        return s > 0.795 ? 1 : 1 + std::tanh(1.7 * (s - 0.795));
    };
    EXPECT_LT(worst_error(request, xdog), 4);
}

TEST(Edges, LinesThresholdTheDifferenceAlone) {
    const EffectRequest request{
        "edges",
        {{"lines", "on"}, {"sigma", "1"}, {"k", "2"}, {"p", "10"}, {"phi", "3"}, {"threshold", "0.01"}}};
    const auto lines = [](const Frame& frame, int x, int y) {
        return 1 - std::tanh(30 *
                             std::max(0.0, gaussian_at(frame, x, y, 2) - gaussian_at(frame, x, y, 1) - 0.01));
    };
    EXPECT_LT(worst_error(request, lines), 4);
}

TEST(Edges, LinesLeaveEveryFlatShadeBare) {
    Rig rig({"edges", {{"lines", "on"}, {"threshold", "0"}, {"phi", "100"}, {"autolight", "0"}}});
    for (int shade = 0; shade < 256; shade += 5) {
        const auto level = static_cast<std::uint8_t>(shade);
        EXPECT_EQ(max_difference(rig(flat(footage, {level, level, level})), flat(footage, {255, 255, 255})),
                  0)
            << shade;
    }
}

TEST(Edges, DefaultsIgnoreSensorNoiseAndDrawAnEdge) {
    for (const char* lines : {"off", "on"}) {
        Dice dice(5);
        const Frame output = Rig({"edges", {{"lines", lines}}})(painted(footage, [&](int x, int) {
            const auto level = static_cast<std::uint8_t>((x < 40 ? 120 : 170) + dice.between(-6, 6));
            return Rgba{level, level, level};
        }));
        for (int y = 0; y < footage.size.height; ++y) {
            for (int x = 0; x < 30; ++x) ASSERT_GT(luma_at(output, x, y), 0.9) << lines;
            ASSERT_LT(luma_at(output, 38, y), 0.2) << lines;
        }
    }
}

TEST(Edges, InvertSwapsInkAndPaper) {
    EXPECT_EQ(
        max_difference(Rig({"edges", {{"invert", "on"}}})(flat(footage, {200, 200, 200})), flat(footage, {})),
        0);
}

TEST(Outlines, AreInTheirInkOnTheirPaperWhichMayBeClear) {
    const Frame step = painted({.size = {40, 8}}, [](int x, int) { return grey(x < 20 ? 70 : 230); });
    for (const char* name : {"edges", "sobel"}) {
        const Frame on_paper = Rig({name, {{"ink", "ff8000"}, {"paper", "102030"}}})(step);
        EXPECT_LE(color_distance(color_at(on_paper, 19, 4), {255, 128, 0}), 1) << name;
        EXPECT_EQ(color_at(on_paper, 39, 4), (Rgba{16, 32, 48})) << name;
        const Frame overlay = Rig({name, {{"ink", "ff8000"}, {"paper", "0000"}}})(step);
        EXPECT_LE(color_distance(color_at(overlay, 19, 4), {255, 128, 0}), 1) << name;
        EXPECT_EQ(color_at(overlay, 39, 4).a, 0) << name;
    }
}

TEST(Outlines, HoldStillUnderSensorNoiseAndFollowWhatMoves) {
    for (const char* name : {"edges", "sobel"}) {
        Dice dice(6);
        const auto scene = [&](int shift) {
            return painted({.size = {160, 120}, .layout = Layout::yuv420}, [&](int x, int y) {
                const double shade = 110 + 50 * std::sin((x + shift) / 5.0) * std::cos(y / 7.0);
                return grey(static_cast<int>(shade) + dice.between(-3, 3) + dice.between(-3, 3));
            });
        };
        const auto share_changed = [&](const char* stable, int speed) {
            Rig rig({name, {{"stable", stable}}});
            for (int frame = 0; frame < 5; ++frame) rig(scene(0));
            const Frame before = rig(scene(0));
            const Frame after = rig(scene(speed));
            int changed = 0;
            for (int i = 0; i < 160 * 120; ++i)
                changed +=
                    color_distance(color_at(before, i % 160, i / 160), color_at(after, i % 160, i / 160)) > 16
                        ? 1
                        : 0;
            return changed / (160.0 * 120);
        };
        EXPECT_LT(share_changed("on", 0), 0.01) << name;
        EXPECT_GT(share_changed("off", 0), 0.03) << name;
        EXPECT_GT(share_changed("on", 3), 0.9 * share_changed("off", 3)) << name;
    }
}

TEST(Outlines, KeepNothingOfAPictureThatHasFadedToBlackOrToAStill) {
    for (const int floor : {0, 30}) {
        Dice dice(7);
        Rig rig({"edges", {{"autolight", "0"}}});
        const auto scene = [&](int light) {
            return painted(footage, [&](int x, int y) {
                return grey(floor + light * (x * y % 7 + dice.between(0, 1)) / 3);
            });
        };
        for (int light = 12; light > -12; --light) rig(scene(std::max(light, 0)));
        EXPECT_EQ(max_difference(rig(scene(0)), Rig({"edges", {{"autolight", "0"}}})(scene(0))), 0) << floor;
    }
}

TEST(Sobel, IsWithinThreePerCentOfTheTrueGradient) {
    const auto length = [](const Frame& frame, int x, int y) {
        double gx = 0;
        double gy = 0;
        for (int i = -1; i <= 1; ++i) {
            gx += (2 - std::abs(i)) * (luma_at(frame, x + 1, y + i) - luma_at(frame, x - 1, y + i));
            gy += (2 - std::abs(i)) * (luma_at(frame, x + i, y + 1) - luma_at(frame, x + i, y - 1));
        }
        return std::min(1.0, std::hypot(gx, gy) / 4);
    };
    EXPECT_LT(worst_error({"sobel", {{"gain", "1"}, {"threshold", "0"}}}, length), 0.03 * 219 + 1);
}

TEST(Sobel, TheFourDirectionsTakeEqualAngles) {
    Rig rig({"sobel", {{"color", "direction"}, {"gain", "16"}, {"autolight", "0"}, {"stable", "off"}}});
    for (int degrees = 0; degrees < 360; degrees += 5) {
        // A ramp that rises toward this angle, clockwise from the right.
        const double angle = degrees * std::numbers::pi / 180;
        const Frame output = rig(painted({.size = {3, 3}}, [&](int x, int y) {
            const auto level = static_cast<std::uint8_t>(
                std::lround(128 + 80 * ((x - 1) * std::cos(angle) + (y - 1) * std::sin(angle))));
            return Rgba{level, level, level};
        }));
        constexpr std::array across{vertical, rising, horizontal, falling};
        EXPECT_EQ(color_at(output, 1, 1), direction_colors[across[(degrees + 22) / 45 % 4]]) << degrees;
    }
}

}  // namespace
}  // namespace gobo::test
