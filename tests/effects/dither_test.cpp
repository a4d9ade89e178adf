#include <fmt/format.h>
#include <fmt/ranges.h>

#include "checks.hpp"
#include "files.hpp"
#include "preset.hpp"
#include "random_frames.hpp"
#include "rig.hpp"

namespace gobo::test {
namespace {

Frame indexed(Rig& rig, const Frame& input) {
    return rig.renderer.start(input, {}, {.indices = true})();
}

std::vector<Rgba> palette_of(const std::string& text) {
    Rig rig({"dither", {{"palette", text}}});
    return indexed(rig, flat({.size = {2, 2}}, {})).indexed->palette;
}

TEST(Dither, PixelsAreTheirIndicesColoursInWholeDotsWithThePicturesAlpha) {
    Dice dice(1);
    const std::vector<Params> choices{{},
                                      {{"levels", "5"}},
                                      {{"color", "source"}, {"levels", "3"}},
                                      {{"palette", "pico-8"}},
                                      {{"palette", "auto:5"}, {"kernel", "bayer"}},
                                      {{"palette", "gameboy"}, {"color", "mono"}},
                                      {{"palette", "auto:2"}, {"color", "mono"}, {"tiles", "lines"}}};
    for (int round = 0; round < 42; ++round) {
        Params params = choices[round % choices.size()];
        const int scale = dice.one_in(2) ? 1 : dice.between(2, 7);
        params.emplace_back("scale", std::to_string(scale));
        const FrameFormat format = random_format(dice, {dice.between(1, 70), dice.between(1, 70)});
        SCOPED_TRACE(fmt::format("{} on {}", params, describe(format)));
        Rig rig({"dither", params});
        indexed(rig, random_scene(dice, format));
        const Frame input = random_scene(dice, format, 1);
        const Frame output = indexed(rig, input);
        const auto [width, height] = format.size;
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) {
                Channels expected = output.format.encode(
                    output.indexed->palette.at(output.indexed->indices.at(y * width + x)));
                expected[3] = channels_at(input, x, y)[3];
                ASSERT_EQ(channels_at(output, x, y), expected);
                ASSERT_EQ(output.indexed->indices[y * width + x],
                          output.indexed->indices[y / scale * scale * width + x / scale * scale]);
            }
        }
    }
}

TEST(Dither, ADotIsTheMeanOfItsPixels) {
    for (const int scale : {2, 3, 5, 64}) {
        const auto shade = [](int x, int y) { return static_cast<std::uint8_t>(255 - (x * y + x) % 97); };
        const Frame input =
            painted({.size = {71, 67}}, [&](int x, int y) { return Rgba{shade(x, y), 0, 255}; });
        const Frame output = Rig(
            {"dither", {{"color", "source"}, {"levels", "256"}, {"scale", std::to_string(scale)}}})(input);
        for (const auto& [left, top] : {std::pair(0, 0), {70 / scale * scale, 66 / scale * scale}}) {
            double sum = 0;
            int count = 0;
            for (int y = top; y < std::min(top + scale, 67); ++y) {
                for (int x = left; x < std::min(left + scale, 71); ++x, ++count) sum += shade(x, y);
            }
            EXPECT_EQ(color_at(output, left, top),
                      (Rgba{static_cast<std::uint8_t>(std::lround(sum / count)), 0, 255}))
                << scale;
        }
    }
}

TEST(Dither, GreyVideoNeverPassesThroughRgbAndThreadsChangeNothing) {
    Dice dice(2);
    const FrameFormat format{
        .size = {1400, 800}, .layout = Layout::yuv420, .tags = {.range = Range::limited}};
    EXPECT_EQ(Rig({"dither"}).renderer.explain(format),
              "effect    dither on cpu: 1400x800 yuv420 bt709 limited\n");
    const Frame input = random_scene(dice, format);
    const EffectRequest request{"dither", {{"palette", "c64"}}};
    EXPECT_EQ(max_difference(Rig(request)(input), Rig(request, Backend::cpu, 3)(input)), 0);
}

TEST(Dither, AnAutomaticPaletteHoldsWithinAShotAndChangesAtACutOrAfterAFadeIn) {
    Dice dice(3);
    const auto shot = [&](int pan, int blue, double light = 1) {
        return painted({.size = {64, 48}}, [&](int x, int y) {
            const auto lit = [&](int value) {
                return static_cast<std::uint8_t>(value * light + dice.between(0, 4));
            };
            return Rgba{lit((x + pan) % 64 * 3), lit(y * 4), lit(blue)};
        });
    };
    Rig rig({"dither", {{"palette", "auto:8"}}});
    const std::vector<Rgba> first = indexed(rig, shot(0, 20)).indexed->palette;
    EXPECT_EQ(first.size(), 8);
    for (int pan = 5; pan < 90; pan += 21) EXPECT_EQ(indexed(rig, shot(pan, 20)).indexed->palette, first);
    EXPECT_GT(indexed(rig, shot(0, 220)).indexed->palette[0].b, 200);
    for (int step = 0; step < 40; ++step) indexed(rig, shot(0, 220, step / 40.0));
    indexed(rig, shot(0, 220));
    EXPECT_GT(indexed(rig, shot(0, 220)).indexed->palette[0].b, 215);
    const Frame behind = shot(0, 220);
    const Frame visited = painted(behind.format, [&](int x, int y) {
        return x < 12 && y < 12 ? Rgba{255, 255, 0} : color_at(behind, x, y);
    });
    EXPECT_EQ(color_at(indexed(rig, visited), 3, 3), (Rgba{255, 255, 0}));
}

TEST(Dither, ThePalettesOrderDoesNotMatter) {
    Dice dice(2);
    const std::vector<Params> choices{
        {}, {{"kernel", "threshold"}}, {{"kernel", "bayer"}}, {{"color", "mono"}}, {{"space", "oklab"}}};
    for (int round = 0; round < 20; ++round) {
        // Yellow is as near to red as to white.
        const Frame input =
            round < 10 ? flat({.size = {24, 16}}, {255, 255, 0}) : random_scene(dice, {.size = {24, 16}});
        const auto with = [&](const char* palette) {
            Params params = choices[round % choices.size()];
            params.emplace_back("palette", palette);
            return Rig({"dither", params})(input);
        };
        EXPECT_EQ(max_difference(with("000000,ff0000,ffffff"), with("ffffff,000000,ff0000")), 0) << round;
        EXPECT_EQ(max_difference(with("000,f00,0f0,00f,fff"), with("00f,fff,0f0,000,f00")), 0) << round;
    }
}

TEST(Dither, AClearEntryIsThePaper) {
    Dice dice(3);
    const Frame input = random_scene(dice, {.size = {40, 30}});
    for (const auto& [clear, opaque, paper] : {std::tuple("000000,00000000", "000000,ffffff", grey(255)),
                                               {"#ff000000,#ffee88", "000000,ffee88", grey(0)}}) {
        const Frame inked = Rig({"dither", {{"palette", clear}}})(input);
        const Frame plain = Rig({"dither", {{"palette", opaque}}})(input);
        for (int i = 0; i < 40 * 30; ++i) {
            const Rgba wanted = color_at(plain, i % 40, i / 40);
            const Rgba found = color_at(inked, i % 40, i / 40);
            ASSERT_TRUE(wanted == paper ? found.a == 0 : found == wanted) << clear;
        }
    }
    EXPECT_REFUSED(palette_of("00000000,ffffff00"), UsageError, "every colour is clear");
}

TEST(Dither, EqualSpritesGetEqualDots) {
    Dice dice(4);
    const Frame sprite = random_scene(dice, {.size = {22, 14}});
    const Frame sheet = painted({.size = {66, 28}}, [&](int x, int y) {
        return x < 22 && y < 14 ? dice.color() : color_at(sprite, x % 22, y % 14);
    });
    for (Params params : std::vector<Params>{{},
                                             {{"palette", "pico-8"}, {"scale", "2"}},
                                             {{"kernel", "blue-noise"}},
                                             {{"color", "source"}, {"noise", "0.5"}}}) {
        params.emplace_back("cell", "22x14");
        const Frame dots = Rig({"dither", params})(sheet);
        int differing = 0;
        for (int i = 0; i < 44 * 28; ++i) {
            const int x = 22 + i % 44;
            differing += color_at(dots, x, i / 44) != color_at(dots, x % 22, 14 + i / 44 % 14) ? 1 : 0;
        }
        EXPECT_EQ(differing, 0) << fmt::format("{}", params);
    }
    EXPECT_REFUSED(Rig({"dither", {{"cell", "9x9"}, {"scale", "2"}}}), UsageError, "whole number of dots");
    EXPECT_REFUSED(Rig({"dither", {{"cell", "9x"}}}), UsageError, "such as 32x48");
}

TEST(Dither, APresetResolvesPaletteFilesAndLeavesNamesAndListsAlone) {
    const TempDir folder;
    write_file(folder / "cga", "102030\n405060\n");
    for (const std::string& palette :
         {std::string("cga"), std::string("auto:4"), std::string("#000,#fff"), folder / "cga"}) {
        const Rig rig({"dither", {{"palette", palette}}});
        const ChainSpec preset =
            parse_preset(format_preset(rig.renderer.chain(), folder / "p.toml"), folder / "p.toml");
        EXPECT_EQ(palette_of(params_of(preset.at(0))["palette"]), palette_of(palette)) << palette;
    }
}

}  // namespace
}  // namespace gobo::test
