// What `autolight` does to a picture and over time, judged without its curves.

#include <gtest/gtest.h>

#include "random_frames.hpp"
#include "rig.hpp"

namespace gobo::test {
namespace {

constexpr FrameFormat room_format{.size = {160, 96}};

struct Room {
    double light = 1;
    std::array<double, 3> tint{1, 1, 1};
    /// The wall's shade, if a window is to outshine the rest.
    int window = 0;
    int noise = 0;
    int face_at = 80;
};

/// A shaded face before a wall with a white shelf, and a black bar along the bottom.
Frame picture_of(const Room& room, Dice& dice) {
    return painted(room_format, [&](int x, int y) {
        const double relief = 0.75 + 0.25 * std::sin((x - room.face_at) / 3.0) * std::cos(y / 4.0);
        const bool on_face = std::hypot(x - room.face_at, 0.8 * (y - 46)) < 28;
        const double wall = y < 12 ? 235 : 70 + 0.7 * x;
        const std::array<double, 3> skin{215, 165, 140};
        std::array<std::uint8_t, 3> color{};
        for (int c = 0; c < 3 && y < 88; ++c) {
            const double lit = (on_face ? skin.at(c) * relief : wall) * room.light * room.tint.at(c);
            color.at(c) = grey((!on_face && room.window > 0 ? room.window : static_cast<int>(lit)) +
                               dice.between(-room.noise, room.noise))
                              .r;
        }
        return Rgba{color[0], color[1], color[2]};
    });
}

Frame corrected(const Room& room, const Params& params = {}) {
    Dice dice(1);
    return Rig({"autolight", params})(picture_of(room, dice));
}

Frame uncorrected(const Room& room) {
    Dice dice(1);
    return picture_of(room, dice);
}

double face_level(const Frame& frame) {
    int sum = 0;
    for (int i = 0; i < 900; ++i) sum += color_at(frame, 65 + i % 30, 31 + i / 30).g;
    return sum / 900.0;
}

TEST(Autolight, LeavesAGoodPictureNearlyAloneAndAnyAloneAtZero) {
    EXPECT_LE(max_difference(corrected({}), uncorrected({})), 16);
    const Room poor{.light = 0.3, .tint = {1, 0.8, 0.6}};
    EXPECT_EQ(max_difference(corrected(poor, {{"amount", "0"}}), uncorrected(poor)), 0);
}

TEST(Autolight, BringsADimOrBacklitFaceUpAndKeepsBlackBlack) {
    const double good = face_level(uncorrected({}));
    for (const double light : {0.6, 0.3}) {
        const Frame output = corrected({.light = light});
        EXPECT_NEAR(face_level(output), good, 15) << light;
        EXPECT_EQ(color_at(output, 80, 92), Rgba{}) << light;
    }
    const Room backlit{.light = 0.4, .window = 250};
    EXPECT_GT(face_level(corrected(backlit)), 1.6 * face_level(uncorrected(backlit)));
    EXPECT_GT(color_at(corrected(backlit), 5, 40).g, 235);
}

TEST(Autolight, TakesOutMostOfATintAndKeepsSkinWarm) {
    for (const auto& tint : {std::array{1.0, 0.82, 0.6}, {0.7, 0.85, 1.0}}) {
        const Room room{.light = 0.8, .tint = tint};
        const auto cast = [](const Frame& frame) {
            const Rgba wall = color_at(frame, 140, 40);
            return std::abs(wall.r - wall.b) / static_cast<double>(wall.g);
        };
        EXPECT_LT(cast(corrected(room)), 0.5 * cast(uncorrected(room)));
        EXPECT_NEAR(cast(corrected(room, {{"white_balance", "0"}})), cast(uncorrected(room)), 0.04);
        EXPECT_GT(color_at(corrected(room), 80, 46).r, color_at(corrected(room), 80, 46).b + 20);
    }
}

TEST(Autolight, LeavesACoveredLensDark) {
    Dice dice(2);
    const Frame noise = painted(room_format, [&](int, int) { return grey(dice.between(0, 8)); });
    EXPECT_LE(max_difference(Rig({"autolight"})(noise), noise), 1);
}

TEST(Autolight, LeavesADarkScreenAlone) {
    const Frame screen = painted(room_format, [](int x, int y) {
        return x < 60 && y % 9 < 2 && x % 5 < 3 ? Rgba{150, 60, 60} : Rgba{30, 30, 36};
    });
    EXPECT_EQ(max_difference(Rig({"autolight"})(screen), screen), 0);
}

TEST(Autolight, DoesNotOvershootInAFadeFromBlack) {
    const double settled = face_level(corrected({}));
    for (const int frames : {10, 30, 90}) {
        Dice dice(5);
        Rig rig({"autolight"});
        for (int frame = 0; frame <= frames + 10; ++frame)
            ASSERT_LT(face_level(rig(picture_of({.light = std::min(1.0 * frame / frames, 1.0)}, dice))),
                      settled + 22)
                << frame << " of " << frames;
    }
}

TEST(Autolight, RestsUnderNoiseAndBarelyStirsWhenSomeoneMoves) {
    Dice dice(3);
    Rig rig({"autolight"});
    const auto wall_at = [&](Room room) {
        const Frame output = rig(picture_of(room, dice));
        int sum = 0;
        for (int i = 0; i < 1000; ++i) sum += color_at(output, 140 + i % 20, 20 + i / 20).g;
        return sum / 1000.0;
    };
    const double first = wall_at({.light = 0.4, .noise = 3});
    for (int frame = 0; frame < 30; ++frame) ASSERT_NEAR(wall_at({.light = 0.4, .noise = 3}), first, 1);
    for (int frame = 0; frame < 60; ++frame)
        ASSERT_NEAR(wall_at({.light = 0.4, .face_at = 80 + static_cast<int>(20 * std::sin(frame / 5.0))}),
                    first, 6)
            << frame;
}

TEST(Autolight, SettlesFromOneSideAfterDuskAndFollowsACutAtOnce) {
    Dice dice(4);
    Rig rig({"autolight"});
    for (int frame = 0; frame <= 12; ++frame) rig(picture_of({.light = 0.9 - 0.03 * frame}, dice));
    const Room dusk{.light = 0.54};
    double level = face_level(rig(picture_of(dusk, dice)));
    EXPECT_LT(level, face_level(corrected(dusk)) - 10);
    for (int frame = 0; frame < 60; ++frame) {
        const double before = std::exchange(level, face_level(rig(picture_of(dusk, dice))));
        ASSERT_GE(level, before - 0.5);
        ASSERT_LE(level, before + 3);
    }
    EXPECT_NEAR(level, face_level(corrected(dusk)), 5);
    EXPECT_EQ(max_difference(rig(picture_of({}, dice)), corrected({})), 0);
}

TEST(Autolight, IsBuiltIntoLooksWithStepsButNotIntoDither) {
    const Frame dim = uncorrected({.light = 0.35});
    for (const char* name : {"ascii", "gameboy", "toon", "litebrite", "halftone", "duotone"})
        EXPECT_GT(face_level(Rig({name})(dim)), face_level(Rig({name, {{"autolight", "0"}}})(dim)) + 25)
            << name;
    const Params color{{"color", "source"}};
    EXPECT_NEAR(face_level(Rig({"dither", color})(dim)), face_level(dim), 3);
    EXPECT_GT(face_level(Rig({"dither", {{"autolight", "1"}}})(dim)), face_level(dim) + 40);
}

}  // namespace
}  // namespace gobo::test
