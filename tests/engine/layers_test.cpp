#include <fmt/core.h>

#include "allocations.hpp"
#include "chains.hpp"
#include "checks.hpp"
#include "files.hpp"
#include "gl_host.hpp"
#include "migration.hpp"
#include "pinned.hpp"
#include "preset.hpp"
#include "random_frames.hpp"

namespace gobo::test {
namespace {

constexpr Rgba all_white{255, 255, 255};
constexpr Rgba all_black{0, 0, 0};

class Layers : public testing::Test {
protected:
    struct ModelHost : GlHost {
        std::span<const std::uint8_t> person_model() override { return model; }
        void warn(const std::string& message) override { warnings.push_back(message); }

        Bytes model;
        std::vector<std::string> warnings;
    };

    /// `second` is the input b.
    Frame through(const std::vector<EffectRequest>& effects, const Frame& input,
                  const std::optional<Frame>& second = {}) {
        Renderer renderer(make_chain(effects), {.inputs = {"b"}}, host);
        FrameContext context;
        if (second) context.inputs = std::make_shared<InputFrames>(InputFrames{{"b", *second}});
        return renderer.start(input, context, {.cells = true})();
    }

    /// The mask's level at each pixel, in red.
    Frame mask_of(Params params, const Frame& input, const std::optional<Frame>& second = {}) {
        params.emplace_back("mask_show", "on");
        return through({{"erase", params}}, input, second);
    }

    static int area_of(const Frame& mask) {
        int sum = 0;
        for (int i = 0; i < mask.format.size.width * mask.format.size.height; ++i)
            sum += color_at(mask, i % mask.format.size.width, i / mask.format.size.width).r;
        return sum / 255;
    }

    ModelHost host;
    Dice dice{1};
};

TEST_F(Layers, InsideTheMaskIsTheEffectAndOutsideIsTheInputInItsOwnLayout) {
    for (int round = 0; round < 12; ++round) {
        FrameFormat format = random_format(dice, {48 + round % 2, 33});
        format.alpha = false;
        const Frame input = random_scene(dice, format);
        const Frame whole = through({{"sobel"}}, input);
        const Frame half =
            through({{"sobel", {{"mask", "rect"}, {"mask_center", "0,0.5"}, {"mask_size", "1,1"}}}}, input);
        ASSERT_EQ(half.format, format);
        for (int y = 0; y < 33; ++y) {
            for (int x = 0; x < 22; ++x) {
                ASSERT_EQ(channels_at(half, x, y), channels_at(whole, x, y)) << describe(format);
                ASSERT_EQ(channels_at(half, 47 - x, y), channels_at(input, 47 - x, y)) << describe(format);
            }
        }
    }
}

TEST_F(Layers, DefaultsAddNoStep) {
    const FrameFormat video{.size = {64, 48}, .layout = Layout::yuv420};
    Renderer renderer(make_chain({{"blur", {{"mix", "1"}, {"blend", "normal"}, {"mask", "none"}}}}), {},
                      host);
    EXPECT_EQ(renderer.explain(video), "effect    blur on cpu: 64x48 yuv420 bt709 full\n");
    set(renderer, 0, {{"mix", "0.5"}, {"blend", "screen"}});
    EXPECT_THAT(renderer.explain(video),
                testing::EndsWith("layer     mix 0.5, screen, mask none: 64x48 yuv420 bt709 full\n"));
}

/// Compositing and Blending Level 1, in floating point.
Rgba composited(Rgba under, Rgba over, const std::string& mode, double mix) {
    const auto blend = [&](double a, double b) {
        const std::map<std::string, double> modes{
            {"normal", b},
            {"add", std::min(a + b, 1.0)},
            {"multiply", a * b},
            {"screen", a + b - a * b},
            {"overlay", a <= 0.5 ? 2 * a * b : 1 - 2 * (1 - a) * (1 - b)},
            {"difference", std::abs(a - b)},
            {"lighten", std::max(a, b)},
            {"darken", std::min(a, b)}};
        return modes.at(mode);
    };
    const double below = under.a / 255.0;
    const double above = mix * over.a / 255;
    const double alpha = above + below * (1 - above);
    const auto channel = [&](int a, int b) {
        const double source = std::lerp(b / 255.0, blend(a / 255.0, b / 255.0), below);
        return static_cast<std::uint8_t>(
            std::lround(255 * (above * source + below * (1 - above) * a / 255) / alpha));
    };
    return {channel(under.r, over.r), channel(under.g, over.g), channel(under.b, over.b),
            static_cast<std::uint8_t>(std::lround(255 * alpha))};
}

TEST_F(Layers, EveryBlendFollowsTheW3csFormulas) {
    for (const std::string& mode : layer_params()[1].choices) {
        if (mode == "replace") continue;
        for (int round = 0; round < 24; ++round) {
            const FrameFormat format = random_format(dice, {6, 4});
            Rgba under = dice.color();
            under.a = format.alpha ? dice.between(128, 255) : 255;
            const Rgba over = dice.color();
            const double mix = dice.between(0, 10) / 10.0;
            const Frame result =
                through({{"overlay", {{"source", "@b"}, {"blend", mode}, {"mix", fmt::format("{}", mix)}}}},
                        flat(format, under), flat({.size = {6, 4}, .alpha = true}, over));
            ASSERT_EQ(result.format.alpha, format.alpha);
            ASSERT_EQ(result.format.is_rgb(), format.is_rgb());
            ASSERT_LE(color_distance(color_at(result, 2, 2), composited(under, over, mode, mix)),
                      format.is_rgb() ? 2 : 6)
                << mode << " " << describe(format);
        }
    }
}

TEST_F(Layers, WhatIsErasedKeepsNoColourAndWhatIsHalfErasedKeepsItsOwn) {
    for (const Layout layout : {Layout::yuv420, Layout::rgb}) {
        const Frame input = flat({.size = {32, 32}, .layout = layout}, {200, 90, 30});
        const Frame cut = through({{"erase", {{"mask", "ellipse"}}}}, input);
        EXPECT_LE(color_distance(color_at(cut, 16, 16), {0, 0, 0, 0}), 1);
        EXPECT_EQ(channels_at(cut, 1, 1), channels_at(input, 1, 1));
        EXPECT_LE(
            color_distance(color_at(through({{"erase", {{"mix", "0.5"}}}}, input), 9, 9), {200, 90, 30, 127}),
            2);
    }
}

TEST_F(Layers, CellsAndTilesAreMaskedWhole) {
    const Frame input = random_scene(dice, {.size = {100, 70}});
    for (const auto& [effect, name] :
         {std::pair("ascii", "cell"), {"pixelate", "tile"}, {"gameboy", "tile"}, {"dither", "scale"}}) {
        const Params params{{name, "7"}, {"mask", "ellipse"}, {"mask_feather", "6"}, {"mask_show", "on"}};
        const Frame mask = through({{effect, params}}, input);
        for (int i = 0; i < 100 * 70; ++i) {
            const Rgba corner = color_at(mask, i % 100 / 7 * 7, i / 700 * 7);
            ASSERT_TRUE(color_at(mask, i % 100, i / 100) == corner &&
                        (corner == all_white || corner == all_black))
                << effect;
        }
        EXPECT_NEAR(area_of(mask), 2200, 400) << effect;
    }
}

TEST_F(Layers, TextIsBlankOutsideTheMask) {
    const Frame text = through({{"ascii", {{"ramp", "#"}, {"edges", "off"}, {"mask", "rect"}}}},
                               flat({.size = {64, 64}}, all_white));
    ASSERT_NE(text.cells, nullptr);
    EXPECT_EQ(text.cells->at(0, 0).glyph, U' ');
    EXPECT_EQ(text.cells->at(4, 4).glyph, U'#');
}

TEST_F(Layers, ShapesHaveTheirAreasAndCanBeInvertedGrownAndFeathered) {
    const Frame input = flat({.size = {200, 100}}, all_black);
    const Params box{{"mask", "rect"}, {"mask_size", "0.3,0.4"}};
    const auto with = [&](const char* name, const char* value) {
        Params params = box;
        params.emplace_back(name, value);
        return mask_of(params, input);
    };
    EXPECT_EQ(area_of(mask_of(box, input)), 60 * 40);
    EXPECT_NEAR(area_of(mask_of({{"mask", "ellipse"}}, input)), 3.1416 * 50 * 35, 4);
    EXPECT_EQ(area_of(with("mask_invert", "on")), 20'000 - 60 * 40);
    EXPECT_EQ(area_of(with("mask_grow", "-5")), 50 * 30);
    EXPECT_NEAR(area_of(with("mask_grow", "20")), 60 * 40 + 200 * 20 + 3.1416 * 20 * 20, 150);
    const Frame soft = with("mask_feather", "12");
    EXPECT_NEAR(area_of(soft), 60 * 40, 20);
    // One standard deviation outside the edge.
    EXPECT_NEAR(color_at(soft, 136, 50).r, 255 * 0.14, 8);
}

TEST_F(Layers, BrightDarkAndPicturesSelectByLumaOrAlpha) {
    const auto ramp = [](int x, int /*y*/) {
        const auto level = static_cast<std::uint8_t>(x);
        return Rgba{level, level, level};
    };
    const Frame input = painted({.size = {256, 2}}, ramp);
    EXPECT_NEAR(area_of(mask_of({{"mask", "bright"}, {"mask_threshold", "0.75"}}, input)), 2 * 60, 6);
    EXPECT_NEAR(area_of(mask_of({{"mask", "dark"}}, input)), 2 * 128, 3);
    EXPECT_EQ(area_of(mask_of({{"mask", "bright"}, {"mask_threshold", "0"}}, input)), 512);
    const Frame video =
        painted({.size = {256, 2}, .layout = Layout::yuv420, .tags = {.range = Range::limited}}, ramp);
    EXPECT_LE(max_difference(mask_of({{"mask", "@b"}}, input, video), input), 1);
    EXPECT_EQ(area_of(mask_of({{"mask", "@b"}}, input, flat({.size = {5, 5}, .alpha = true}, {0, 0, 0, 51}))),
              512 / 5);
}

TEST_F(Layers, AKeyTakesARealScreenWithItsShadowsAndLeavesNoSpill) {
    constexpr std::array<Rgba, 6> stripes{
        {{60, 177, 84}, {24, 80, 36}, {224, 172, 140}, {230, 210, 40}, {128, 128, 128}, {180, 196, 178}}};
    for (const Layout layout : {Layout::yuv420, Layout::rgb}) {
        const Frame input =
            painted({.size = {48, 4}, .layout = layout}, [&](int x, int /*y*/) { return stripes.at(x / 8); });
        const Frame cut = through({{"erase", {{"mask", "key:00ff00"}}}}, input);
        for (int i = 0; i < 6; ++i) EXPECT_EQ(color_at(cut, 8 * i + 4, 2).a, i < 2 ? 0 : 255) << i;
        for (int i = 2; i < 5; ++i)
            EXPECT_LE(color_distance(color_at(cut, 8 * i + 4, 2), stripes.at(i)), 2) << i;
        EXPECT_EQ(max_difference(through({{"sobel", {{"mask", "key:00ff00"}, {"mix", "0"}}}}, input), input),
                  0);
        const Rgba spilt = color_at(cut, 44, 2);
        EXPECT_LE(spilt.g, std::max(spilt.r, spilt.b) + 4);
    }
    EXPECT_EQ(area_of(mask_of({{"mask", "key:fff"}}, flat({.size = {4, 4}}, {245, 245, 240}))), 16);
}

TEST_F(Layers, ABlurTakesNoColourFromWhatIsLeftSharp) {
    for (const Layout layout : {Layout::yuv420, Layout::rgb}) {
        const Frame input = painted({.size = {80, 80}, .layout = layout}, [](int x, int y) {
            return std::max(std::abs(x - 39.5), std::abs(y - 39.5)) < 20 ? Rgba{255, 0, 0} : Rgba{0, 0, 200};
        });
        const Params params{
            {"radius", "24"}, {"mask", "rect"}, {"mask_size", "0.5,0.5"}, {"mask_invert", "on"}};
        EXPECT_LE(max_difference(through({{"blur", params}}, input), input), 1);
    }
}

TEST_F(Layers, AMaskThatIsNotReadyOrHasFailedCoversTheWholePicture) {
    const Frame input = random_scene(dice, {.size = {64, 48}, .layout = Layout::yuv420});
    const Frame whole = through({{"sobel"}}, input);
    for (const Bytes& model : {Bytes(), Bytes{1, 2, 3}}) {
        host.model = model;
        for (const char* mask : {"person", "background", "@b"}) {
            for (const char* invert : {"off", "on"}) {
                const Params params{{"mask", mask}, {"mask_invert", invert}, {"mask_grow", "-9"}};
                EXPECT_EQ(max_difference(through({{"sobel", params}}, input), whole), 0) << mask;
            }
        }
        EXPECT_EQ(host.warnings.empty(), model.empty());
    }
    EXPECT_EQ(color_at(through({{"overlay", {{"source", "@b"}, {"background", "000"}}}}, input), 30, 9),
              all_black);
}

TEST_F(Layers, AnOverlayIsPlacedAndFitted) {
    const Frame input = flat({.size = {80, 40}}, all_black);
    const Frame square =
        painted({.size = {16, 16}}, [](int /*x*/, int y) { return y < 8 ? all_white : Rgba{0, 255, 0}; });
    const auto placed = [&](Params params) {
        params.emplace_back("source", "@b");
        return through({{"overlay", params}}, input, square);
    };
    EXPECT_NEAR(area_of(placed({})), 80 * 20, 8);
    EXPECT_NEAR(area_of(placed({{"position", "0,0"}})), 80 * 40, 80);
    EXPECT_NEAR(area_of(placed({{"fit", "contain"}})), 40 * 20, 8);
    const Frame logo = placed({{"size", "0.5"}, {"position", "1,1"}});
    EXPECT_EQ(color_at(logo, 60, 20), all_white);
    EXPECT_EQ(color_at(logo, 59, 20), all_black);
    EXPECT_EQ(color_at(logo, 79, 39), (Rgba{0, 255, 0}));
}

TEST_F(Layers, AShadersOwnNameWinsAndItTakesASecondInput) {
    const TempDir folder;
    write_file(
        folder / "fade.fs",
        R"(/*{"INPUTS": [{"NAME": "startImage", "TYPE": "image"}, {"NAME": "endImage", "TYPE": "image"},
        {"NAME": "blend", "TYPE": "float", "DEFAULT": 0}]}*/
        void main() { gl_FragColor = mix(IMG_THIS_PIXEL(startImage), IMG_THIS_PIXEL(endImage), blend); })");
    const EffectRequest fade{folder / "fade.fs",
                             {{"endImage", "@b"}, {"blend", "0.5"}, {"layer.blend", "add"}}};
    const Frame second = flat({.size = {8, 8}, .layout = Layout::yuv420}, {0, 0, 200});
    EXPECT_LE(color_distance(color_at(through({fade}, flat({.size = {4, 4}}, {100, 0, 0}), second), 1, 1),
                             {150, 0, 100}),
              2);

    const std::string saved = format_preset(make_chain({fade}), folder / "a.toml");
    EXPECT_THAT(saved, testing::HasSubstr("endImage = \"@b\"\nblend = 0.5\nlayer.blend = \"add\"\n"));
    ChainSpec read = parse_preset(saved, folder / "a.toml");
    EXPECT_EQ(params_of(read.at(0)), params_of(EffectSpec(fade)));
    apply_edit(read, parse_edit(read[0], "layer.blend", "screen"));
    EXPECT_THAT(update_preset("# Mine\n" + saved, read, folder / "a.toml").value(),
                testing::HasSubstr("layer.blend = \"screen\""));
}

TEST_F(Layers, AGeneratorLiesOverTheVideoButStillHidesItInAVersion1Preset) {
    const TempDir folder;
    write_file(folder / "veil.fs", "/*{}*/ void main() { gl_FragColor = vec4(0.0, 0.0, 1.0, 0.2); }");
    const Frame input = flat({.size = {4, 4}}, {100, 0, 0});
    const auto drawn = [&](const ChainSpec& chain, bool has_video = true) {
        return color_at(Renderer(chain, {.has_video = has_video}, host).start(input, {})(), 1, 1);
    };
    const auto preset = [&](int version) {
        return parse_preset(fmt::format("version = {}\n[[effect]]\nname = 'veil.fs'", version),
                            folder / "a.toml");
    };
    constexpr Rgba veil{0, 0, 255, 51};
    EXPECT_EQ(drawn(preset(2)), (Rgba{80, 0, 51}));
    EXPECT_EQ(drawn(preset(2), false), veil);
    EXPECT_EQ(drawn(preset(1)), veil);
    EXPECT_EQ(drawn(chain_from_json(upgrade_version_1(chain_to_json(preset(2))))), veil);
}

TEST_F(Layers, BadNamesAreRefusedWithTheNearest) {
    const Frame input = flat({.size = {4, 4}}, all_black);
    EXPECT_REFUSED(through({{"blur", {{"mask", "persn"}}}}, input), UsageError, "did you mean 'person'?");
    EXPECT_REFUSED(through({{"blur", {{"mask", "key:green"}}}}, input), UsageError, "hex colour");
    EXPECT_REFUSED(through({{"blur", {{"blend", "multipy"}}}}, input), UsageError,
                   "did you mean 'multiply'?");
    EXPECT_REFUSED(through({{"blur", {{"mask_fether", "1"}}}}, input), UsageError,
                   "did you mean 'mask_feather'?");
    EXPECT_REFUSED(through({{"overlay", {{"source", "@bb"}}}}, input), UsageError, "there is no input 'bb'");
    EXPECT_REFUSED(through({{"blur", {{"mask", "./person"}}}}, input), Error, "cannot read './person'");

    Renderer renderer(make_chain({{"dither"}}), {}, host);
    EXPECT_THROW(set(renderer, 0, {{"mask", "rect"}, {"kernel", "none such"}}), UsageError);
    EXPECT_THAT(renderer.explain(input.format), testing::Not(testing::HasSubstr("layer")));
}

TEST_F(Layers, TheirContinuousValuesAllocateNothingAndShowAtOnce) {
    const Frame input = random_scene(dice, {.size = {48, 32}});
    Renderer renderer(make_chain({{"erase", {{"mask", "ellipse"}, {"mix", "0.9"}}}}), {}, host);
    renderer.apply(edit::Enable{renderer.chain()[0].id, true});
    for (const auto& [name, text] :
         Params{{"mix", "0.4"}, {"mask_center", "0.2,0.3"}, {"mask_feather", "5"}, {"mask_grow", "3"}}) {
        const Frame last = renderer.start(input, {})();
        const ChainEdit change = parse_edit(renderer.chain()[0], name, text);
        const long before = allocations();
        renderer.apply(change);
        const long in_change = allocations() - before;
        EXPECT_EQ(in_change, 0) << name;
        EXPECT_GT(max_difference(renderer.start(input, {})(), last), 10) << name;
    }
}

TEST(Pinned, ABackdropStaysFirstAndALogoLast) {
    const auto names = [](const ChainSpec& chain) {
        std::string all;
        for (const EffectSpec& effect : chain) all += effect.name + " ";
        return all;
    };
    const EffectRequest backdrop{"blur", {{"pinned", "on"}, {"mask", "background"}}};
    const EffectRequest logo{"overlay", {{"pinned", "on"}}};
    const ChainSpec running = make_chain({backdrop, {"ascii"}, logo, {"crt"}});
    EXPECT_EQ(names(with_pinned(running, make_chain({{"vhs"}, {"lens"}}))), "blur vhs lens overlay ");
    EXPECT_EQ(names(with_pinned(make_chain({backdrop, logo}), make_chain({{"vhs"}}))), "blur vhs overlay ");
    EXPECT_EQ(names(with_pinned(running, make_chain({{"vhs"}, logo}))), "blur vhs overlay ");
    EXPECT_EQ(names(without_pinned(running)), "ascii crt ");
}

TEST(Resampler, APlaneOfRampsKeepsItsSlopeThroughAnyRegionAndSize) {
    Dice dice(3);
    for (int round = 0; round < 40; ++round) {
        const Size from{dice.between(40, 90), dice.between(40, 90)};
        const Size to{dice.between(20, 130), dice.between(20, 130)};
        const Frame ramps = painted({.size = from}, [](int x, int y) {
            return Rgba{static_cast<std::uint8_t>(2 * x), static_cast<std::uint8_t>(2 * y), 77};
        });
        const Region region{dice.between(15, 30) / 100.0, dice.between(15, 30) / 100.0,
                            dice.between(10, 55) / 100.0, 0.5};
        const Frame result = Resampler()(ramps, region, {.size = to}, static_cast<Filter>(round % 3));
        for (int i = 0; i < to.width * to.height; i += 7) {
            const auto [y, x] = std::div(i, to.width);
            const Rgba color = color_at(result, x, y);
            ASSERT_NEAR(color.r, 2 * from.width * (region.x + region.width * (x + 0.5) / to.width) - 1, 1.01);
            ASSERT_NEAR(color.g, 2 * from.height * (region.y + region.height * (y + 0.5) / to.height) - 1,
                        1.01);
            ASSERT_EQ(color.b, 77);
        }
    }
}

}  // namespace
}  // namespace gobo::test
