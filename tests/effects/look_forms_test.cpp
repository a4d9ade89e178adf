// Holds the CPU form of each look to its shader.

#include <fmt/core.h>
#include <hwy/targets.h>

#include "checks.hpp"
#include "convert.hpp"
#include "random_frames.hpp"
#include "rig.hpp"

namespace gobo::test {
namespace {

using namespace std::chrono_literals;

struct LookCase {
    std::string name;
    std::vector<Params> settings;
    /// The most that the mean difference may be, in levels, and the share of pixels that may be off by
    /// over 8.
    double mean;
    double far;
};

void PrintTo(const LookCase& look, std::ostream* out) {
    *out << look.name;
}

/// Waves of colour that YUV can hold, under a dark disc with a hard edge. Alpha runs from clear to solid.
Frame scene(const FrameFormat& format) {
    return painted(format, [](int x, int y) {
        const auto wave = [](double phase, double height) { return height * std::sin(phase); };
        const double luma = (std::hypot(x - 90, y - 70) < 40 ? 60 : 150) + wave(x / 9.0 + y / 23.0, 28);
        const auto byte = [](double value) {
            return static_cast<std::uint8_t>(std::clamp(value, 0.0, 255.0));
        };
        return Rgba{byte(luma + wave(x / 41.0, 25)), byte(luma), byte(luma + wave(y / 37.0, 25)),
                    byte(3 * x - 30)};
    });
}

Frame drawn(const EffectRequest& effect, const Frame& input, const RendererOptions& options) {
    return Renderer(make_chain({effect}), options, host()).start(input, {.pts = 1300ms})();
}

struct Difference {
    double mean = 0;
    double far = 0;
};

/// Of what shows: the colours times alpha, and alpha.
Difference difference(const Frame& a, const Frame& b) {
    const auto shown = [](Rgba color) {
        const auto times = [&](int value) {
            return static_cast<std::uint8_t>((value * color.a + 127) / 255);
        };
        return Rgba{times(color.r), times(color.g), times(color.b), color.a};
    };
    const auto [width, height] = a.format.size;
    Difference total;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const int apart = color_distance(shown(color_at(a, x, y)), shown(color_at(b, x, y)));
            total.mean += apart;
            total.far += apart > 8 ? 1 : 0;
        }
    }
    return {total.mean / width / height, total.far / width / height};
}

class LookForms : public testing::TestWithParam<LookCase> {
    void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(LookForms, TheCpuDrawsWhatTheShaderDoes) {
    const LookCase& look = GetParam();
    const ColorTags tags{.matrix = Matrix::bt601, .range = Range::limited};
    for (const FrameFormat& format : std::vector<FrameFormat>{{.size = {322, 183}},
                                                              {.size = {201, 150}, .alpha = true},
                                                              {{641, 361}, Layout::yuv420, false, tags},
                                                              {{400, 330}, Layout::yuv422},
                                                              {{160, 120}, Layout::yuv420, true, tags}}) {
        const Frame input = scene(format);
        for (std::size_t i = 0; i < look.settings.size(); ++i) {
            SCOPED_TRACE(fmt::format("{}, settings {}", describe(format), i));
            const EffectRequest effect{look.name, look.settings[i]};
            const Frame shader = drawn(effect, input, {.backend = Backend::gl});
            const Difference apart = difference(drawn(effect, input, {.backend = Backend::cpu}), shader);
            // YUV that stays YUV is rounded once more.
            EXPECT_LE(apart.mean, look.mean + (format.is_rgb() ? 0 : 1));
            EXPECT_LE(apart.far, look.far);
            EXPECT_GT(difference(input, shader).mean, 2 * (look.mean + 1)) << "doing nothing would pass";
        }
    }
}

TEST_P(LookForms, ThreadsAndSimdTargetsChangeNothing) {
    const EffectRequest effect{GetParam().name, GetParam().settings.back()};
    const Frame input = scene({.size = {703, 451}, .layout = Layout::yuv420});
    const Frame alone = drawn(effect, input, {.threads = 1});
    EXPECT_EQ(max_difference(drawn(effect, input, {.threads = 3}), alone), 0);
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_EQ(max_difference(drawn(effect, input, {}), alone), 0) << hwy::TargetName(target);
    }
}

TEST_P(LookForms, WritesVideoItselfJustAsAConversionWould) {
    const EffectRequest effect{GetParam().name, GetParam().settings.back()};
    const Frame input = scene({.size = {75, 41}, .alpha = true});
    Renderer renderer(make_chain({effect}), {.yuv_out = true}, host());
    EXPECT_THAT(renderer.explain(input.format), testing::Not(testing::HasSubstr("convert")));
    const Frame result = renderer.start(input, {.pts = 1300ms})();
    ASSERT_EQ(result.format.layout, Layout::yuv420);
    FramePool pool;
    EXPECT_EQ(max_difference(result, reformat(drawn(effect, input, {}), result.format, pool)), 0);
}

TEST_P(LookForms, NeedsNoOpenGl) {
    BasicHost without_gl;
    Renderer renderer(make_chain({{GetParam().name}}), {}, without_gl);
    EXPECT_EQ(renderer.start(scene({.size = {32, 18}}), {})().format.size, (Size{32, 18}));
}

const Params::value_type as_lit{"autolight", "0"};

// A tile whose mean lies between two shades may take either; so may a band or a line of toon. Where
// adjust clips beside a hard edge, shared chroma cannot hold both sides.
INSTANTIATE_TEST_SUITE_P(
    Each, LookForms,
    testing::Values(
        LookCase{"adjust",
                 {{{"exposure", "-1"}},
                  {{"exposure", "0.8"}, {"contrast", "1.4"}, {"saturation", "1.6"}, {"gamma", "1.5"}}},
                 0.1,
                 0.01},
        LookCase{"invert", {{}, {{"amount", "0.7"}}}, 0.2, 0},
        LookCase{"gameboy",
                 {{as_lit},
                  {as_lit, {"tile", "1"}, {"dither", "off"}, {"exposure", "0.5"}},
                  {as_lit, {"tile", "11"}, {"grid", "ff000080"}, {"dark", "20406080"}}},
                 0.5,
                 0.01},
        LookCase{"pixelate", {{}, {{"tile", "256"}}, {{"tile", "17"}, {"bevel", "0.8"}}}, 0.8, 0},
        LookCase{"litebrite", {{as_lit}, {as_lit, {"rows", "13"}, {"boost", "1"}, {"rim", "0.9"}}}, 0.8, 0},
        LookCase{"mirror", {{}, {{"strength", "1.5"}, {"waves", "3"}, {"period", "4"}}}, 0.6, 0.003},
        LookCase{"lens",
                 {{}, {{"strength", "-0.6"}, {"fringe", "0.5"}, {"zoom", "0.7"}, {"center", "0.3,0.8"}}},
                 0.6,
                 0.003},
        LookCase{"ripple",
                 {{}, {{"center", "0.2,0.3"}, {"waves", "4"}, {"shine", "1.2"}, {"decay", "0.5"}}},
                 0.8,
                 0.003},
        LookCase{"toon",
                 {{as_lit},
                  {as_lit, {"levels", "3"}, {"passes", "4"}, {"saturation", "2"}, {"outline", "40008080"}}},
                 1,
                 0.02}),
    [](const auto& look) { return look.param.name; });

TEST(LookFormsOnStills, GammaGivesTheNearestLevelOrAllBut) {
    const Frame ramp = painted({.size = {256, 1}}, [](int x, int /*y*/) { return grey(x); });
    for (const double gamma : {0.2, 0.45, 0.99, 1.3, 2.2, 5.0}) {
        const Frame output = drawn({"adjust", {{"gamma", fmt::to_string(gamma)}}}, ramp, {});
        for (int x = 0; x < 256; ++x)
            EXPECT_NEAR(color_at(output, x, 0).g, 255 * std::pow(x / 255.0, 1 / gamma), 0.7)
                << gamma << ", " << x;
    }
}

TEST(LookFormsOnVideo, InvertKeepsLumaWithinItsRange) {
    const Frame input =
        flat({.size = {40, 2}, .layout = Layout::yuv420, .tags = {.range = Range::limited}}, grey(255));
    fill_plane(input, 0, 255);
    const Frame output = drawn({"invert"}, input, {});
    EXPECT_EQ(channels_at(output, 0, 0), (Channels{16, 128, 128, 255}));
    EXPECT_EQ(channels_at(output, 39, 1), (Channels{16, 128, 128, 255}));
}

TEST(LookFormsOnVideo, TilesDrawnInYuvAreThoseDrawnInRgb) {
    const ColorTags tags{.matrix = Matrix::bt601, .range = Range::limited};
    const std::vector<EffectRequest> effects{{"pixelate"},
                                             {"pixelate", {{"tile", "2"}}},
                                             {"pixelate", {{"tile", "38"}, {"bevel", "1"}}},
                                             {"pixelate", {{"tile", "7"}, {"bevel", "1"}}},
                                             {"gameboy", {{"grid", "0000ff80"}, {"lightest", "0000ff"}}},
                                             {"litebrite", {{"rows", "20"}}},
                                             {"litebrite", {{"rows", "16"}}}};
    FramePool pool;
    for (const FrameFormat& format :
         std::vector<FrameFormat>{{{281, 159}, Layout::yuv420, false, tags}, {.size = {280, 158}}}) {
        for (std::size_t i = 0; i < effects.size(); ++i) {
            const Frame input = scene(format);
            Frame direct = drawn(effects[i], input, {.yuv_out = true});
            ASSERT_EQ(direct.format.layout, Layout::yuv420);
            Frame converted = reformat(drawn(effects[i], input, {}), direct.format, pool);
            // Chroma that reaches past the frame takes in the stamp there too.
            direct.format.size = converted.format.size = {280, 158};
            EXPECT_LE(max_difference(direct, converted), 2) << describe(format) << ", " << i;
        }
    }
}

TEST(LookFormsOnVideo, LumaPastWhiteCountsAsWhiteInATile) {
    const Frame input =
        flat({.size = {2, 2}, .layout = Layout::yuv420, .tags = {.range = Range::limited}}, grey(0));
    std::fill_n(input.planes[0].row(0), 2, 255);
    EXPECT_LE(color_distance(color_at(drawn({"pixelate"}, input, {}), 0, 0), grey(128)), 1);
}

TEST(LookForms1080p, ToonWorksAtAThirdOfTheSizeAsItsShaderDoes) {
    const Frame input = scene({.size = {1920, 1080}});
    const EffectRequest toon{"toon", {as_lit}};
    const Difference apart = difference(drawn(toon, input, {.backend = Backend::cpu}),
                                        drawn(toon, input, {.backend = Backend::gl}));
    EXPECT_LE(apart.mean, 2);
    EXPECT_LE(apart.far, 0.03);
}

}  // namespace
}  // namespace gobo::test
