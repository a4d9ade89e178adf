// Each look, by a property that a wrong one would break.

#include <fmt/core.h>

#include <set>

#include "checks.hpp"
#include "random_frames.hpp"
#include "rig.hpp"

/// Mesa 22.3's software renderer loses a fragment shader of its own after a mesh that covers no pixel.
extern "C" const char* __lsan_default_suppressions() {  // NOLINT(bugprone-reserved-identifier)
    return "leak:swrast_dri.so";
}

namespace gobo::test {
namespace {

using namespace std::chrono_literals;

constexpr FrameFormat picture{.size = {160, 90}};
constexpr Rgba white{255, 255, 255};
constexpr Rgba black;

Frame through(const EffectRequest& effect, const Frame& input, const FrameContext& frame_context = {}) {
    return Rig(effect).renderer.start(input, frame_context)();
}

/// Without `autolight`, so that the input's shades are the ones that count.
Frame unlit(EffectRequest effect, const Frame& input, const FrameContext& frame_context = {}) {
    effect.params.emplace_back("autolight", "0");
    return through(effect, input, frame_context);
}

Frame noise(FrameFormat format = picture) {
    Dice dice(1);
    return painted(format, [&](int, int) { return dice.color(); });
}

/// Red tells how far across a pixel was, and green how far down.
Frame map() {
    return painted(picture, [](int x, int y) {
        return Rgba{static_cast<std::uint8_t>(x), static_cast<std::uint8_t>(y), static_cast<std::uint8_t>(x)};
    });
}

template <class Test>
int count(const Frame& frame, Test test) {
    int found = 0;
    for (int y = 0; y < frame.format.size.height; ++y) {
        for (int x = 0; x < frame.format.size.width; ++x) found += test(color_at(frame, x, y), x, y) ? 1 : 0;
    }
    return found;
}

int count_of(const Frame& frame, Rgba wanted) {
    return count(frame, [&](Rgba color, int, int) { return color == wanted; });
}

TEST(Looks, APeriodClosesTheLoopWithNoJump) {
    for (const char* name : {"flag", "horror", "mirror", "normalmap", "ripple", "shatter", "vhs"}) {
        const auto at = [&](Ticks pts) {
            return through({name, {{"period", "3"}, {"speed", "1.3"}}}, map(), {.pts = pts});
        };
        const auto moved = [&](const Frame& a, const Frame& b) {
            return count(
                a, [&](Rgba color, int x, int y) { return color_distance(color, color_at(b, x, y)) > 1; });
        };
        const Frame first = at(0s);
        EXPECT_EQ(max_difference(first, at(3s)), 0) << name;
        EXPECT_GT(moved(first, at(1100ms)), 100) << name;
        EXPECT_LT(moved(first, at(2990ms)), 2 * moved(first, at(100ms)) + 50) << name;
    }
}

TEST(Looks, AtRestTheseReturnTheInput) {
    for (const Size size : {Size{160, 90}, {37, 101}}) {
        const Frame input = noise({.size = size});
        for (const EffectRequest& effect :
             std::vector<EffectRequest>{{"adjust"},
                                        {"invert", {{"amount", "0"}}},
                                        {"blur", {{"radius", "0"}}},
                                        {"lens", {{"strength", "0"}}},
                                        {"glow", {{"strength", "0"}}},
                                        {"pixelate", {{"tile", "1"}}},
                                        {"mirror", {{"strength", "0"}}},
                                        {"ripple", {{"strength", "0"}}},
                                        {"shatter", {{"boom", "0"}, {"shrink", "0"}}}}) {
            EXPECT_EQ(max_difference(through(effect, input, {.pts = 1s}), input), 0) << effect.name;
        }
    }
    EXPECT_LE(max_difference(through({"flag", {{"strength", "0"}, {"zoom", "1"}}}, map()), map()), 1);
}

TEST(Looks, ThoseThatMoveDoSoByDefaultAndRepeatExactly) {
    const std::set<std::string> moving{"horror", "normalmap", "mirror", "ripple", "flag", "shatter", "vhs"};
    for (const EffectType& type : builtin_effects()) {
        if (!type.precompile) continue;
        const Frame later = through({type.name}, map(), {.pts = 700ms});
        Rig rig({type.name});
        EXPECT_EQ(max_difference(rig(map()), later) > 1, moving.contains(type.name)) << type.name;
        EXPECT_EQ(max_difference(rig.renderer.start(map(), {.pts = 700ms})(), later), 0) << type.name;
    }
}

TEST(Looks, EveryOneRendersAnyFormatAndAnyValuesOnEveryBackEnd) {
    Dice dice(3);
    for (const EffectType& type : builtin_effects()) {
        if (!type.precompile) continue;
        Rig on_cpu({type.name}, Backend::cpu);
        Rig on_gl({type.name}, Backend::gl);
        for (const Size size : {Size{1, 1}, {2, 33}, {65, 7}}) {
            const Frame input = random_scene(dice, random_format(dice, size));
            for (const ParamSpec& spec : type.params) {
                if (!spec.is_number()) continue;
                const std::string end = fmt::format("{}", dice.one_in(2) ? spec.min : spec.max);
                for (Rig* rig : {&on_cpu, &on_gl}) set(rig->renderer, 0, spec.name, end);
            }
            for (Rig* rig : {&on_cpu, &on_gl}) {
                const Frame output = (*rig)(input);
                ASSERT_EQ(output.format, rig->renderer.output_format(input.format)) << type.name;
                ASSERT_EQ(output.format.alpha, input.format.alpha) << type.name;
                ASSERT_TRUE(input.format.alpha || !output.format.is_rgb() || output.planes[0].data[3] == 255)
                    << type.name;
            }
        }
    }
}

TEST(Looks, InvertAndAdjustFollowTheirFormulas) {
    const auto pixel = [](const EffectRequest& effect) {
        return color_at(through(effect, flat({.size = {2, 2}, .alpha = true}, {200, 100, 64, 9})), 0, 0);
    };
    EXPECT_EQ(pixel({"invert"}), (Rgba{55, 155, 191, 9}));
    EXPECT_EQ(pixel({"adjust", {{"exposure", "-2.2"}}}), (Rgba{100, 50, 32, 9}));
    EXPECT_EQ(pixel({"adjust", {{"contrast", "3"}}}), (Rgba{255, 45, 0, 9}));
    EXPECT_EQ(pixel({"adjust", {{"saturation", "0"}}}), (Rgba{119, 119, 119, 9}));
    EXPECT_EQ(pixel({"adjust", {{"gamma", "2"}}}), (Rgba{226, 160, 128, 9}));
}

TEST(Looks, BlurTurnsAStepIntoTheErrorFunctionBothWays) {
    for (const double radius : {2.0, 5.0, 12.0, 31.0}) {
        const Frame blurred = through(
            {"blur", {{"radius", fmt::format("{}", radius)}}},
            painted({.size = {163, 121}}, [](int x, int y) { return x >= 80 && y >= 61 ? white : black; }));
        const auto rise = [&](double distance) {
            return 0.5 + 0.5 * std::erf(distance / (radius / 2) / std::sqrt(2));
        };
        EXPECT_EQ(count(blurred,
                        [&](Rgba color, int x, int y) {
                            return std::abs(color.g - 255 * rise(x - 79.5) * rise(y - 60.5)) > 8;
                        }),
                  0)
            << radius;
    }
}

TEST(Looks, BlurLeavesNoDarkHalo) {
    const Frame ramp = painted({.size = {160, 8}, .alpha = true}, [](int x, int) {
        return x < 60 ? Rgba{0, 0, 0, 0} : Rgba{255, 255, 255, static_cast<std::uint8_t>(x - 59)};
    });
    const Frame blurred = through({"blur"}, ramp);
    EXPECT_GT(color_at(blurred, 57, 4).a, 0);
    EXPECT_EQ(count(blurred, [](Rgba color, int, int) { return color.a > 0 && color.r != 255; }), 0);
}

TEST(Looks, NorDoThoseThatMoveOrAverageThePicture) {
    const Frame disc = painted({.size = picture.size, .alpha = true}, [](int x, int y) {
        return std::hypot(x - 70, y - 40) < 30 ? white : Rgba{0, 0, 0, 0};
    });
    for (const EffectRequest& effect :
         std::vector<EffectRequest>{{"mirror"},
                                    {"ripple", {{"shine", "0"}}},
                                    {"lens", {{"fringe", "0"}}},
                                    {"flag", {{"strength", "0"}, {"background", "0000"}}},
                                    {"shatter", {{"boom", "0"}, {"background", "0000"}}}}) {
        const Frame output = through(effect, disc);
        EXPECT_GT(count(output, [](Rgba color, int, int) { return color.a > 8 && color.a < 247; }), 20)
            << effect.name;
        EXPECT_EQ(count(output, [](Rgba color, int, int) { return color.a > 8 && color.g < 240; }), 0)
            << effect.name;
    }
    EXPECT_EQ(count(through({"toon", {{"outline", "0000"}}}, disc),
                    [](Rgba color, int, int) { return color.a > 8 && color.g < 240; }),
              0);
}

TEST(Looks, GameboyShadesEachTileByItsMeanUnderAGridFromTheTopLeft) {
    constexpr std::array<Rgba, 4> shades{
        {{0x0c, 0x20, 0x14}, {0x34, 0x6a, 0x38}, {0x8c, 0xb8, 0x30}, {0xe2, 0xf4, 0x9a}}};
    // Tile n of the top row has n white columns, and the part-tiles below are white.
    const Frame input =
        painted({.size = {72, 11}}, [](int x, int y) { return y >= 8 || x % 8 < x / 8 ? white : black; });
    const int wrong = count(
        unlit({"gameboy", {{"tile", "8"}, {"contrast", "1"}, {"dither", "off"}, {"grid", "78a833"}}}, input),
        [&](Rgba color, int x, int y) {
            const int lit = y >= 8 ? 8 : x / 8;
            return color != (x % 8 == 0 || y % 8 == 0 ? Rgba{0x78, 0xa8, 0x33}
                                                      : shades.at(static_cast<int>(3 * lit / 8.0 + 0.2)));
        });
    EXPECT_EQ(wrong, 0);
}

TEST(Looks, GameboyDitherKeepsTheMeanShade) {
    const Params params{
        {"tile", "2"}, {"contrast", "1"}, {"dither", "on"}, {"darkest", "000"}, {"dark", "fff"}};
    EXPECT_EQ(count_of(unlit({"gameboy", params}, flat({.size = {8, 8}}, grey(21))), white), 16);
}

TEST(Looks, LitebritePegsAreRoundOfOneColourAndShiftedByHalfOnOddRows) {
    const Frame pegs = unlit({"litebrite", {{"rows", "9"}, {"rim", "0.6"}}}, flat(picture, white));
    EXPECT_EQ(count(pegs,
                    [&](Rgba color, int x, int y) {
                        return x < 150 && y < 80 && color_distance(color, color_at(pegs, x + 5, y + 10)) > 1;
                    }),
              0);
    EXPECT_EQ(color_at(pegs, 0, 0), black);
    EXPECT_GT(color_at(pegs, 5, 5).r, 245);
    EXPECT_LT(color_at(pegs, 8, 5).r, 190);
    const Frame lit = unlit({"litebrite", {{"rows", "9"}, {"boost", "0"}, {"rim", "0"}}}, map());
    EXPECT_EQ(color_at(lit, 43, 24), color_at(lit, 47, 26));
    EXPECT_LE(color_distance(color_at(lit, 43, 24), {45, 25, 45}), 1);
}

TEST(Looks, LitebriteKeepsTheHueAndPalenessOfSkin) {
    for (const Rgba skin : {Rgba{224, 172, 140}, {141, 95, 70}}) {
        const Rgba peg = color_at(unlit({"litebrite", {{"rows", "9"}}}, flat(picture, skin)), 5, 5);
        EXPECT_NEAR(1.0 * peg.g / peg.r, 1.0 * skin.g / skin.r, 0.06);
        EXPECT_NEAR(1.0 * peg.b / peg.r, 1.0 * skin.b / skin.r, 0.085);
    }
}

TEST(Looks, PixelateGivesEachTileItsMeanFromTheTopLeft) {
    const Frame tiles = through({"pixelate", {{"tile", "7"}}}, map());
    EXPECT_EQ(count(tiles,
                    [](Rgba color, int x, int y) {
                        const auto middle = [](int at, int side) {
                            const int first = at - at % 7;
                            return (first + std::min(first + 6, side - 1)) / 2.0;
                        };
                        return std::abs(color.r - middle(x, 160)) > 0.51 ||
                               std::abs(color.g - middle(y, 90)) > 0.51;
                    }),
              0);
}

TEST(Looks, DuotoneRunsFromOneInkToTheOther) {
    const auto shade = [](int level) {
        return color_at(
            unlit({"duotone", {{"shadows", "200040"}, {"highlights", "ffc080"}, {"saturation", "0"}}},
                  flat({.size = {2, 2}}, grey(level))),
            0, 0);
    };
    EXPECT_EQ(shade(0), (Rgba{32, 0, 64}));
    EXPECT_EQ(shade(255), (Rgba{255, 192, 128}));
    EXPECT_LE(color_distance(shade(128), {144, 96, 96}), 1);
}

TEST(Looks, GlowSpillsOnlyFromWhatIsBrightAndFadesWithDistance) {
    const auto lamp = [](int level) {
        return painted({.size = {320, 180}},
                       [&](int x, int y) { return grey(std::hypot(x - 160, y - 90) < 20 ? level : 0); });
    };
    EXPECT_EQ(max_difference(through({"glow"}, lamp(100)), lamp(100)), 0);
    const Frame glowing = through({"glow"}, lamp(255));
    EXPECT_GT(color_at(glowing, 182, 90).g, 20);
    EXPECT_GT(color_at(glowing, 182, 90).g, color_at(glowing, 190, 90).g + 10);
    EXPECT_NEAR(color_at(glowing, 185, 90).g, color_at(glowing, 160, 115).g, 3);
    EXPECT_EQ(color_at(glowing, 10, 10), black);
}

TEST(Looks, HalftoneDotsKeepTheToneAndLieOnTheirScreen) {
    const auto print = [](Rgba shade, const char* color, const char* angle) {
        return unlit({"halftone", {{"color", color}, {"angle", angle}, {"ink", "000"}, {"paper", "fff"}}},
                     flat(picture, shade));
    };
    for (const int level : {0, 40, 128, 200, 255}) {
        const Frame dots = print(grey(level), "mono", "45");
        int sum = 0;
        for (int i = 0; i < 160 * 90; ++i) sum += color_at(dots, i % 160, i / 160).g;
        EXPECT_NEAR(sum / (160.0 * 90), level, 14);
    }
    const auto off_the_grid = [](const Frame& dots) {
        return count(dots, [&](Rgba color, int x, int y) {
            return x < 152 && color_distance(color, color_at(dots, x + 8, y)) > 2;
        });
    };
    EXPECT_EQ(off_the_grid(print(grey(160), "mono", "0")), 0);
    EXPECT_GT(off_the_grid(print(grey(160), "mono", "45")), 2000);
    const Frame overlay = unlit({"halftone", {{"color", "mono"}, {"ink", "800000"}, {"paper", "0000"}}},
                                flat(picture, grey(200)));
    EXPECT_GT(count(overlay, [](Rgba color, int, int) { return color.a == 0; }), 8000);
    EXPECT_GT(count_of(overlay, {128, 0, 0}), 1500);
    // Pale cyan is dots of cyan on bare paper.
    const Frame cyan = print({180, 255, 255}, "cmyk", "45");
    EXPECT_GT(count(cyan, [](Rgba color, int, int) { return color.r == 0 && color.b > 240; }), 2000);
    EXPECT_GT(count_of(cyan, white), 7000);
}

TEST(Looks, CrtHasScanLinesAtItsPitchAndRoundCorners) {
    const Frame wall = flat(picture, grey(140));
    const Frame lines = through({"crt", {{"rows", "30"}, {"curvature", "0"}, {"phosphors", "0"}}}, wall);
    for (int y = 0; y < 90; y += 3) {
        EXPECT_GT(color_at(lines, 80, y + 1).g, color_at(lines, 80, y).g + 40) << y;
        EXPECT_NEAR(color_at(lines, 80, y).g, color_at(lines, 80, 0).g, 1) << y;
    }
    EXPECT_EQ(color_at(through({"crt"}, wall), 0, 0), black);
    EXPECT_GT(color_at(lines, 0, 1).g, 100);
}

TEST(Looks, VhsSmearsColourToTheRightAndKeepsLumaSharp) {
    const Frame bar = painted(picture, [](int x, int) { return x < 80 ? Rgba{220, 40, 40} : grey(160); });
    const Frame tape = through({"vhs", {{"wobble", "0"}, {"noise", "0"}, {"tracking", "0"}}}, bar);
    const auto redness = [&](int x) { return color_at(tape, x, 45).r - color_at(tape, x, 45).g; };
    EXPECT_GT(redness(83), redness(120) + 40);
    EXPECT_NEAR(redness(76), redness(40), 2);
    EXPECT_GT(color_at(tape, 82, 45).g, color_at(tape, 77, 45).g + 60);
}

TEST(Looks, HorrorsVignetteBreathesInStepsUnderSeededGrain) {
    const Frame wall = flat(picture, grey(180));
    const auto at = [&](Ticks time, const Params& params = {}, std::uint64_t seed = 0) {
        return through({"horror", params}, wall, {.pts = time, .seed = seed});
    };
    EXPECT_EQ(max_difference(at(100ms), at(166ms)), 0);
    EXPECT_GT(max_difference(at(166ms), at(200ms)), 10);
    EXPECT_GT(max_difference(at(0s), at(0s, {}, 1)), 10);
    const Frame open = at(1200ms, {{"grain", "0"}});
    const Frame closed = at(3600ms, {{"grain", "0"}});
    EXPECT_EQ(color_at(open, 80, 45), color_at(closed, 80, 45));
    EXPECT_GT(color_at(open, 25, 45).g, color_at(closed, 25, 45).g + 20);
    EXPECT_LT(color_at(open, 0, 0).g, 10);
}

TEST(Looks, ToonHasFewFlatLevelsAndInksEdgesButNotGrain) {
    const Frame ramp = painted({.size = {256, 16}}, [](int x, int) { return grey(x); });
    const Frame toon = unlit({"toon", {{"levels", "4"}}}, ramp);
    std::map<int, int> widths;
    for (int x = 0; x < 256; ++x) ++widths[color_at(toon, x, 8).g];
    EXPECT_EQ(std::ranges::count_if(widths, [](const auto& level) { return level.second > 35; }), 4);

    const auto inked = [](const Frame& input) {
        return count(unlit({"toon"}, input), [](Rgba color, int, int) { return color.g < 20; });
    };
    EXPECT_THAT(inked(painted(picture, [](int x, int) { return grey(x < 80 ? 110 : 200); })),
                testing::AllOf(testing::Ge(90), testing::Le(3 * 90)));
    Dice dice(1);
    EXPECT_EQ(inked(painted(picture, [&](int, int) { return grey(128 + dice.between(-12, 12)); })), 0);
}

TEST(Looks, LensTakesFromEverFurtherOutAndBlueFurthest) {
    const Frame bent = through({"lens", {{"fringe", "0.5"}}}, map());
    const auto shift = [&](int x) { return color_at(bent, x, 45).r - x; };
    EXPECT_EQ(shift(80), 0);
    EXPECT_GT(shift(115), 0);
    EXPECT_GT(shift(140), 3 * shift(115));
    EXPECT_NEAR(shift(19), -shift(140), 1);
    EXPECT_GT(color_at(bent, 135, 45).b, color_at(bent, 135, 45).r + 5);
}

TEST(Looks, NormalmapIsBrighterWhereItFacesTheLight) {
    // The light begins at the upper right, and is at the lower left half a turn later.
    const auto lit = [](const Frame& input, const char* mode, Ticks time) {
        return color_at(unlit({"normalmap", {{"canvas", "ffc814"}, {"mode", mode}, {"shine", "0"}}}, input,
                              {.pts = time}),
                        80, 45);
    };
    const Frame right = flat(picture, {220, 128, 200});
    const Frame up = flat(picture, {128, 220, 200});
    const Frame falls_right =
        painted(picture, [](int x, int) { return grey(std::clamp(128 + 8 * (80 - x), 0, 255)); });
    for (const auto& [input, mode] : {std::pair(right, "normal"), {up, "normal"}, {falls_right, "height"}})
        EXPECT_GT(lit(input, mode, 0s).r, lit(input, mode, 3927ms).r + 40) << mode;
    EXPECT_LT(lit(right, "normal", 0s).b, 25);
}

TEST(Looks, MirrorBendsBothWaysWithoutFoldingOrLeavingThePicture) {
    const Frame bent = through({"mirror"}, map());
    EXPECT_GT(count(bent, [](Rgba color, int x, int) { return std::abs(color.r - x) > 2; }), 3000);
    EXPECT_GT(count(bent, [](Rgba color, int, int y) { return std::abs(color.g - y) > 2; }), 3000);
    EXPECT_EQ(
        count(bent, [&](Rgba color, int x, int y) { return x > 0 && color.r < color_at(bent, x - 1, y).r; }),
        0);
}

TEST(Looks, RippleIsRoundAboutItsPointOrThePointer) {
    const Params params{{"shine", "0"}, {"waves", "3"}, {"strength", "1.5"}};
    const Frame rings = through({"ripple", params}, map(), {.pointer = Pointer{50.5 / 160, 40.5 / 90}});
    int most = 0;
    for (int r = 1; r < 35; ++r) {
        const int outward = color_at(rings, 50 + r, 40).r - (50 + r);
        EXPECT_NEAR(outward, (40 - r) - color_at(rings, 50, 40 - r).g, 1) << r;
        most = std::max(most, outward);
    }
    EXPECT_GT(most, 3);
    Params placed = params;
    placed.emplace_back("center", fmt::format("{},{}", 50.5 / 160, 40.5 / 90));
    EXPECT_EQ(max_difference(through({"ripple", placed}, map()), rings), 0);
}

TEST(Looks, FlagIsShadedAndTallerWhereItIsNearer) {
    const Frame flag = through({"flag", {{"background", "0000"}}}, flat({.size = {320, 180}}, grey(128)));
    std::set<int> heights;
    std::set<int> shades;
    for (int x = 60; x < 260; x += 4) {
        int height = 0;
        for (int y = 0; y < 180; ++y) height += color_at(flag, x, y).a > 127 ? 1 : 0;
        heights.insert(height);
        shades.insert(color_at(flag, x, 90).g);
    }
    EXPECT_GT(*heights.rbegin() - *heights.begin(), 5);
    EXPECT_GT(*shades.rbegin() - *shades.begin(), 30);
    EXPECT_EQ(color_at(flag, 0, 0).a, 0);
}

TEST(Looks, ShatterShrinksThroughNothingToInsideOutAndFliesApart) {
    const auto covered = [](const char* boom, const char* shrink) {
        const Frame shards =
            through({"shatter", {{"boom", boom}, {"shrink", shrink}}}, flat({.size = {320, 180}}, white));
        return 1 - count_of(shards, black) / (320.0 * 180);
    };
    EXPECT_NEAR(covered("0", "0.5"), 0.25, 0.01);
    EXPECT_EQ(covered("0", "1"), 0);
    EXPECT_NEAR(covered("0", "1.5"), 0.25, 0.01);
    EXPECT_LT(covered("1", "0"), 0.7);
    EXPECT_GT(max_difference(through({"shatter", {{"boom", "0"}, {"shrink", "0.5"}}}, map()),
                             through({"shatter", {{"boom", "0"}, {"shrink", "1.5"}}}, map())),
              50);
}

}  // namespace
}  // namespace gobo::test
