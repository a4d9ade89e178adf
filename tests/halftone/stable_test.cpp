#include <hwy/targets.h>

#include <numeric>

#include "random_frames.hpp"
#include "sheet.hpp"

namespace gobo::test {
namespace {

using namespace halftone;

/// A shaded wall with a camera's noise, and a box on it unless `box` is negative.
Sheet<> scene(Dice& dice, int box, double light = 1) {
    return Sheet<>::of(200, 130, [&](int x, int y) {
        const bool covered = box >= 0 && x >= box && x < box + 40 && y >= 40 && y < 90;
        return std::lround(light * (covered ? 230 : 50 + x / 2 + y / 4)) + dice.between(-3, 3) +
               dice.between(-3, 3);
    });
}

TEST(Stable, StillPartsHoldWhileABoxMovesAndLeavesNoTrailAndACutShowsAtOnce) {
    for (const Options& options : {Options{.stable = true},
                                   {.serpentine = true, .stable = true},
                                   {.kernel = Kernel::parse("ostromoukhov"), .stable = true},
                                   {.kernel = Kernel::parse("blue-noise"), .stable = true}}) {
        Dice dice(1);
        Ditherer dither(options);
        FloatPicture before = dithered(dither, scene(dice, 0)).picture();
        for (int frame = 1; frame < 16; ++frame) {
            const Sheet<> input = scene(dice, frame < 13 ? 10 * frame : -1);
            const FloatPicture output = dithered(dither, input).picture();
            for (const int top : {0, 105}) {
                const double flipped = std::pow((output - before).cropped(0, top, 200, 25).rms() / 255, 2);
                EXPECT_LT(flipped, 0.01) << "frame " << frame << " at " << top;
            }
            before = output;
            if (frame < 15) continue;
            const auto left_behind = [&](const FloatPicture& picture) {
                return (picture - input.picture()).blurred(2).cropped(120, 40, 40, 50).rms();
            };
            EXPECT_LT(left_behind(output), left_behind(dithered(options, input).picture()) + 1);
        }
        const Sheet<> other = Sheet<>::of(200, 130, [](int x, int y) { return 220 - x + y / 8; });
        EXPECT_EQ(dithered(dither, other).cells, dithered(options, other).cells);
    }
}

TEST(Stable, DotsDoNotWearOutUnderASwayingPictureAndFewFlip) {
    for (const auto& [kernel, levels] :
         {std::pair{"floyd-steinberg", 2}, {"floyd-steinberg", 4}, {"stucki", 2}, {"atkinson", 2}}) {
        Dice dice(6);
        const Options options{.kernel = Kernel::parse(kernel), .stable = true};
        Ditherer dither(options, levels);
        Sheet<> before(128, 96);
        for (int frame = 0; frame <= 300; ++frame) {
            const double sway = 6 * std::sin(frame / 9.0);
            const Sheet<> input = Sheet<>::of(128, 96, [&](int x, int y) {
                const double face = std::hypot(x + sway - 64, y - 48) < 34
                                        ? 60 * std::sin((x + sway) / 7) * std::cos(y / 9.0)
                                        : 70;
                return 120 + face + dice.between(-2, 2);
            });
            const Sheet<> output = dithered(dither, input);
            const Sheet<> last = std::exchange(before, output);
            if (frame == 0 || frame % 60 != 0) continue;
            const double fresh = tone_error(dithered(options, input, levels).picture(), input.picture());
            EXPECT_LT(tone_error(output.picture(), input.picture()), 1.35 * fresh)
                << kernel << " " << levels << " " << frame;
            const int flips = std::inner_product(last.cells.begin(), last.cells.end(), output.cells.begin(),
                                                 0, std::plus(), std::not_equal_to());
            EXPECT_LT(flips, 128 * 96 / 8) << kernel;
        }
    }
}

TEST(Stable, SlowFadesComeThrough) {
    for (const int levels : {2, 16}) {
        Dice dice(2);
        Ditherer dither({.stable = true}, levels);
        for (int frame = 0; frame < 60; ++frame) {
            const Sheet<> input = scene(dice, -1, 1 - frame * 0.003);
            ASSERT_NEAR(dithered(dither, input).picture().mean(), input.picture().mean(), 3) << frame;
        }
    }
}

TEST(Stable, AFadeEndsInPureBlack) {
    for (const char* kernel : {"floyd-steinberg", "bayer-16"}) {
        Dice dice(5);
        Ditherer dither({.kernel = Kernel::parse(kernel), .stable = true});
        for (int level = 30; level > 0; --level)
            dithered(dither, Sheet<>::of(90, 90, [&](int, int) { return dice.between(0, level); }));
        EXPECT_EQ(dithered(dither, Sheet<>(90, 90)).picture().mean(), 0) << kernel;
    }
}

TEST(Stable, ARepeatedFrameRepeatsAndANewSizeStartsAfresh) {
    Dice dice(3);
    Ditherer dither({.noise = 0.3, .stable = true}, 3);
    const Sheet<> input = scene(dice, 20);
    const Sheet<> first = dithered(dither, input);
    EXPECT_EQ(dithered(dither, input).cells, first.cells);
    const Sheet<> small(7, 1, 99);
    EXPECT_EQ(dithered(dither, small).cells, dithered({.noise = 0.3}, small, 3).cells);
    EXPECT_EQ(dithered(dither, small).cells, dithered({.noise = 0.3}, small, 3).cells);
}

TEST(Stable, IsTheSameOnEveryTarget) {
    std::vector<std::vector<std::uint16_t>> results;
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        Dice dice(4);
        Ditherer grey({.stable = true});
        PaletteDitherer color({.stable = true}, *named_palette("c64"));
        Sheet<std::uint16_t> indices(200, 130);
        for (int frame = 0; frame < 3; ++frame) {
            const Sheet<> red = scene(dice, 9 * frame);
            const Sheet<> green = dithered(grey, red);
            color({red.view(), green.view(), scene(dice, -1).view()}, indices.grid());
        }
        results.push_back(indices.cells);
        EXPECT_TRUE(results.back() == results.front()) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace gobo::test
