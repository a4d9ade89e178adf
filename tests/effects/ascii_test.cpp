// What `ascii` shows, judged without its plan.

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>
#include <set>

#include "random_frames.hpp"
#include "rig.hpp"

namespace gobo::test {
namespace {

constexpr FrameFormat rgb{.size = {96, 96}};
constexpr FrameFormat video{.size = {96, 96}, .layout = Layout::yuv420, .tags = {.range = Range::limited}};

bool is_stroke(char32_t glyph) {
    return std::u32string_view(U"|_/\\").find(glyph) != std::u32string_view::npos;
}

int count_of(const Frame& frame, char32_t glyph) {
    return static_cast<int>(std::ranges::count(frame.cells->cells, glyph, &Cell::glyph));
}

int stroke_count(const Frame& frame) {
    return static_cast<int>(std::ranges::count_if(frame.cells->cells, is_stroke, &Cell::glyph));
}

/// Glyphs by brightness alone, from the picture as it is, on a plain ground.
EffectRequest by_tone(Params params = {}) {
    params.insert(params.begin(), {{"match", "tone"}, {"autolight", "0"}, {"fill", "0"}});
    return {"ascii", params};
}

/// Dark on one side of a line through the middle, which runs at this angle anticlockwise from the right.
Frame half_dark(const FrameFormat& format, double degrees, double offset = 0) {
    const double angle = degrees * std::numbers::pi / 180;
    return painted(format, [&](int x, int y) {
        const double distance = (x - format.size.width / 2.0) * std::sin(angle) +
                                (y - format.size.height / 2.0) * std::cos(angle);
        return grey(static_cast<int>(60 + 130 * std::clamp(distance - offset + 0.5, 0.0, 1.0)));
    });
}

TEST(Ascii, DrawsEachDirectionWithItsStrokeAtAnyCellSize) {
    for (const int cell : {4, 7, 8, 10, 16, 33}) {
        const FrameFormat format{.size = {12 * cell, 12 * cell}};
        for (const auto& [degrees, stroke] : {std::pair{0, U'_'}, {45, U'/'}, {90, U'|'}, {135, U'\\'}}) {
            for (const int turn : {-6, 0, 6, 180}) {
                const Frame output =
                    Rig(by_tone({{"cell", std::to_string(cell)}}))(half_dark(format, degrees + turn));
                SCOPED_TRACE(testing::Message() << "cell " << cell << ", " << degrees + turn << " degrees");
                EXPECT_GE(count_of(output, stroke), 8);
                EXPECT_LE(stroke_count(output) - count_of(output, stroke), 2);
            }
        }
    }
}

TEST(Ascii, DrawsAStraightEdgeOnceWhereverItFalls) {
    for (int offset = 0; offset < 16; ++offset) {
        EXPECT_EQ(stroke_count(Rig(by_tone())(half_dark(video, 90, offset))), 12) << offset;
        EXPECT_EQ(stroke_count(Rig(by_tone())(half_dark(video, 0, offset))), 12) << offset;
    }
}

TEST(Ascii, TextureThatRunsNoOneWayGetsFewStrokes) {
    Dice dice(10);
    const Frame speckle =
        painted({.size = {320, 320}}, [&](int, int) { return grey(dice.between(60, 200)); });
    EXPECT_LT(stroke_count(Rig(by_tone({{"cell", "32"}}))(speckle)), 30);
}

TEST(Ascii, EdgesCanBeSwitchedOffOrOutvoted) {
    const Frame input = half_dark(video, 45);
    EXPECT_GT(stroke_count(Rig(by_tone())(input)), 0);
    EXPECT_EQ(stroke_count(Rig(by_tone({{"edges", "off"}}))(input)), 0);
    EXPECT_EQ(stroke_count(Rig(by_tone({{"threshold", "0.2"}}))(input)), 0);
    EXPECT_EQ(stroke_count(Rig(by_tone({{"votes", "16"}}))(input)), 0);
}

TEST(Ascii, InkRisesSteadilyWithLumaAndUsesTheWholeRamp) {
    Rig rig(by_tone({{"ramp", "@. #:+o"}, {"color", "mono"}, {"hysteresis", "off"}}));
    std::u32string order;
    int last_ink = 0;
    for (int level = 0; level < 256; ++level) {
        const Frame output = rig(flat({.size = {8, 8}}, grey(level)));
        int ink = 0;
        for (int i = 0; i < 64; ++i) ink += color_at(output, i % 8, i / 8).g;
        ASSERT_GE(ink, std::exchange(last_ink, ink)) << level;
        if (!order.ends_with(output.cells->at(0, 0).glyph)) order += output.cells->at(0, 0).glyph;
    }
    EXPECT_EQ(order, U" .:+o#@");
}

TEST(Ascii, ToneControlsMoveAlongTheRamp) {
    const auto glyph = [](int level, const std::string& name, const std::string& value) {
        return Rig(by_tone({{"ramp", " ░▒▓█"}, {name, value}}))(flat(video, grey(level)))
            .cells->at(0, 0)
            .glyph;
    };
    EXPECT_EQ(glyph(64, "exposure", "0"), U'░');
    EXPECT_EQ(glyph(64, "exposure", "2.2"), U'▒');
    EXPECT_EQ(glyph(64, "contrast", "2"), U' ');
    EXPECT_EQ(glyph(64, "contrast", "0"), U'▒');
    EXPECT_EQ(glyph(64, "invert", "on"), U'▓');
}

TEST(Ascii, TakesTheTrueMeanOfEachCellAndOfPartialOnes) {
    Dice dice(6);
    const Frame input = painted({.size = {21, 13}}, [&](int, int) { return dice.color(); });
    const Frame output = Rig(by_tone({{"boost", "0"}, {"ramp", "█"}, {"edges", "off"}}))(input);
    ASSERT_EQ(output.format.size, input.format.size);
    ASSERT_EQ(output.cells->columns, 3);
    ASSERT_EQ(output.cells->rows, 2);
    double red = 0;
    for (int y = 8; y < 13; ++y) {
        for (int x = 16; x < 21; ++x) red += color_at(input, x, y).r / 25.0;
    }
    EXPECT_NEAR(output.cells->at(2, 1).ink.r, red, 0.5);
    EXPECT_NEAR(color_at(output, 20, 12).r, red, 0.5);
}

TEST(Ascii, BoostKeepsTheHueAndIsTheSameInYuvAndRgb) {
    const auto ink = [](const FrameFormat& format) {
        return Rig(by_tone({{"boost", "1"}}))(flat(format, {100, 50, 25})).cells->at(0, 0).ink;
    };
    EXPECT_LE(color_distance(ink(rgb), {255, 128, 64}), 1);
    EXPECT_LE(color_distance(ink(video), {255, 128, 64}), 4);
}

TEST(Ascii, TheBuiltInFontIsCrispInItsColours) {
    const Frame output = Rig(
        by_tone({{"color", "mono"}, {"foreground", "ff8800"}, {"background", "102030"}, {"edges", "off"}}))(
        painted(rgb, [](int x, int) { return grey(x * 255 / 95); }));
    std::set<int> seen;
    for (int i = 0; i < 96 * 96; ++i) {
        const Rgba pixel = color_at(output, i % 96, i / 96);
        seen.insert(pixel.r << 16 | pixel.g << 8 | pixel.b);
    }
    EXPECT_EQ(seen, (std::set{0xff8800, 0x102030}));
}

TEST(Ascii, ATransparentBackgroundGivesStraightAlphaTimesTheSourcesOwn) {
    const EffectRequest request = by_tone({{"ramp", "▌"}, {"color", "mono"}, {"background", "00000000"}});
    const Frame output = Rig(request)(flat(video, grey(200)));
    ASSERT_TRUE(output.format.alpha);
    EXPECT_EQ(color_at(output, 0, 0), (Rgba{255, 255, 255, 255}));
    EXPECT_EQ(color_at(output, 7, 0), (Rgba{0, 0, 0, 0}));

    const Frame faint = Rig(request)(flat({.size = {8, 8}, .alpha = true}, {9, 9, 9, 100}));
    EXPECT_EQ(color_at(faint, 0, 0).a, 100);
    EXPECT_EQ(faint.cells->at(0, 0).ink.a, 100);
}

TEST(Ascii, AGlyphsInkLiesWhereItsCellIsLight) {
    Rig rig({"ascii", {{"ramp", " ▀▄▌▐▚▞█"}, {"edges", "off"}, {"autolight", "0"}}});
    for (const auto& [quarters, glyph] : {std::pair{0b0011, U'▀'},
                                          {0b1100, U'▄'},
                                          {0b0101, U'▌'},
                                          {0b1010, U'▐'},
                                          {0b1001, U'▚'},
                                          {0b0110, U'▞'},
                                          {0, U' '},
                                          {0b1111, U'█'}}) {
        const int lit = quarters;
        const Frame input = painted(
            {.size = {8, 8}}, [&](int x, int y) { return grey(255 * (lit >> (x / 4 + y / 4 * 2) & 1)); });
        EXPECT_EQ(rig(input).cells->at(0, 0).glyph, glyph) << quarters;
    }
}

TEST(Ascii, ByShapeALongOutlineKeepsItsStrokesAndAnEyeGetsNone) {
    // With this ramp, a stroke is no match for a shape.
    const Params ramp{{"ramp", " .o#"}};
    for (const auto& [degrees, stroke] : {std::pair{0, U'_'}, {45, U'/'}, {90, U'|'}, {135, U'\\'}})
        EXPECT_GE(count_of(Rig({"ascii", ramp})(half_dark(video, degrees)), stroke), 8) << degrees;
    const Frame eye =
        painted(video, [](int x, int y) { return grey(std::hypot(x - 48, 2.5 * (y - 48)) < 14 ? 40 : 170); });
    EXPECT_GT(stroke_count(Rig(by_tone(ramp))(eye)), 0);
    EXPECT_EQ(stroke_count(Rig({"ascii", ramp})(eye)), 0);
}

TEST(Ascii, FillTintsTheGroundUnlessThatIsClear) {
    const auto filled = [](Params params) {
        params.insert(params.begin(), {{"fill", "0.5"}, {"ramp", "▌"}});
        return Rig(by_tone(params))(flat(rgb, {200, 100, 40}));
    };
    const Frame tinted = filled({{"background", "000050"}});
    EXPECT_LE(color_distance(color_at(tinted, 7, 0), {100, 50, 60}), 1);
    EXPECT_EQ(tinted.cells->at(0, 0).ground, color_at(tinted, 7, 0));
    const Frame clear = filled({{"background", "0000"}});
    EXPECT_EQ(color_at(clear, 7, 0), (Rgba{0, 0, 0, 0}));
    EXPECT_EQ(clear.cells->at(0, 0).ground.a, 0);

    // That colour's luma is 117.
    const Frame green = filled({{"color", "mono"}, {"foreground", "00ff00"}, {"shading", "1"}});
    EXPECT_LE(color_distance(color_at(green, 0, 0), {0, 117, 0}), 1);
    EXPECT_LE(color_distance(color_at(green, 7, 0), {0, 58, 0}), 1);
}

TEST(Ascii, HysteresisHoldsANoisyStillSceneStill) {
    const auto changes = [](const char* hysteresis) {
        Dice dice(7);
        Rig rig({"ascii", {{"hysteresis", hysteresis}}});
        std::vector<Cell> last;
        int changed = 0;
        for (int frame = 0; frame < 10; ++frame) {
            const Frame output =
                rig(painted(video, [&](int x, int) { return grey(2 * x + dice.between(-8, 8)); }));
            for (std::size_t i = 0; i < last.size(); ++i)
                changed += last[i] == output.cells->cells[i] ? 0 : 1;
            last = output.cells->cells;
        }
        return changed;
    };
    EXPECT_EQ(changes("on"), 0);
    EXPECT_GT(changes("off"), 300);
}

TEST(Ascii, HysteresisLeavesAStillPictureAsItWasAndShowsACutAtOnce) {
    Dice dice(8);
    const Frame scene = random_scene(dice, video);
    Rig rig({"ascii"});
    const Frame first = rig(scene);
    for (int i = 0; i < 4; ++i) EXPECT_EQ(max_difference(rig(scene), first), 0);
    const Frame cut = flat(video, {10, 240, 10});
    EXPECT_EQ(max_difference(rig(cut), Rig({"ascii"})(cut)), 0);
}

TEST(Ascii, ASlowFadeComesThrough) {
    Rig rig(by_tone({{"boost", "0"}}));
    for (int level = 0; level < 256; ++level)
        ASSERT_NEAR(rig(flat({.size = {8, 8}}, grey(level))).cells->at(0, 0).ink.g, level, 6);
}

TEST(Ascii, AChangeOfSettingsOrSizeEqualsAFreshStartOnBothBackEnds) {
    for (const Backend backend : {Backend::cpu, Backend::gl}) {
        Dice dice(9);
        Rig rig({"ascii", {{"hysteresis", "off"}, {"autolight", "0"}}}, backend);
        EffectRequest request{"ascii", {{"hysteresis", "off"}, {"autolight", "0"}}};
        for (const auto& change : {std::pair{"cell", "12"},
                                   {"edges", "off"},
                                   {"view", "lines"},
                                   {"view", "result"},
                                   {"charset", "sextants"},
                                   {"charset", "ascii"},
                                   {"match", "tone"},
                                   {"cell", "4"}}) {
            const Frame input = random_scene(dice, {.size = {dice.between(0, 1) * 30 + 50, 40}});
            rig(input);
            set(rig.renderer, 0, change.first, change.second);
            request.params.emplace_back(change);
            EXPECT_EQ(max_difference(rig(input), Rig(request)(input)), 0) << change.first;
        }
    }
}

}  // namespace
}  // namespace gobo::test
