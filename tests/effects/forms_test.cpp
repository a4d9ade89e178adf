// Holds every SIMD target and the compute shaders to the scalar specification. All of them use the same
// integers, so the tolerance is 0.

#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "kernel/simd_target.hpp"
#include "random_frames.hpp"
#include "rig.hpp"
#include "scalar.hpp"

namespace gobo::test {
namespace {

constexpr std::array<Size, 12> awkward_sizes{{{1, 1},
                                              {2, 3},
                                              {7, 9},
                                              {1, 70},
                                              {70, 1},
                                              {16, 16},
                                              {33, 17},
                                              {64, 64},
                                              {65, 47},
                                              {127, 35},
                                              {131, 70},
                                              {258, 41}}};

/// Each parameter keeps its default, or takes an end of its range, or anything between.
EffectRequest random_request(Dice& dice, const std::string& name) {
    EffectRequest request{name};
    for (const ParamSpec& spec : find_effect(name)->params) {
        if (!dice.one_in(3) || spec.type == ParamType::file) continue;
        const double number =
            std::lerp(spec.min, spec.max, std::pow(std::clamp(dice.between(-10, 110), 0, 100) / 100.0, 2));
        const Rgba color = dice.color();
        std::string text = "@ ░x.";
        if (spec.type == ParamType::boolean) text = dice.one_in(2) ? "on" : "off";
        if (spec.type == ParamType::integer) text = fmt::to_string(std::lround(number));
        if (spec.type == ParamType::real) text = fmt::to_string(number);
        if (spec.type == ParamType::choice)
            text = spec.choices[dice.between(0, static_cast<int>(spec.choices.size()) - 1)];
        if (spec.type == ParamType::color)
            text = fmt::format("{:02x}{:02x}{:02x}{:02x}", color.r, color.g, color.b, color.a);
        request.params.emplace_back(spec.name, text);
    }
    return request;
}

/// A mosaic's search has one form for every target, which mosaic_test.cpp holds to a full search.
Frame reference_mosaic(Rig& rig, const Frame& input) {
    const std::int64_t targets = hwy::SupportedTargets();
    hwy::SetSupportedTargetsForTest(hwy::SupportedAndGeneratedTargets().back());
    Frame output = rig(input);
    hwy::SetSupportedTargetsForTest(targets);
    return output;
}

/// Renders three frames, of which the second barely differs from the first, in both forms.
void compare(const EffectRequest& request, FrameFormat format, Backend backend, int threads, Dice& dice) {
    Rig rig(request, backend, threads);
    format.layout = rig.renderer.output_format(format).layout;
    SCOPED_TRACE(fmt::format("{} {} on {}", request.name, request.params, describe(format)));
    const Values values = values_of(request);
    const EffectSpec spec(request);
    const auto number = [&](const char* name) { return std::get<double>(spec.value(name)); };
    ScalarPrefilter prefilter;
    ScalarAscii ascii;
    Rig mosaic(request);
    const auto expected_of = [&](const Frame& input, const Frame& actual) {
        if (request.name == "autolight")
            return prefilter(input,
                             {.light = {number("amount"), number("contrast"), number("white_balance")}});
        const LightSettings light{.amount = number("autolight"), .contrast = spec.type->local_contrast};
        if (request.name != "ascii") {
            const Frame prepared =
                prefilter(input, {.light = light, .holds = std::get<bool>(spec.value("stable"))});
            return request.name == "sobel"
                       ? scalar_sobel({SobelSettings::table().read(values), format}, prepared, actual.format)
                       : scalar_edges({EdgesSettings::table().read(values), format}, prepared, actual.format);
        }
        const AsciiSettings settings = AsciiSettings::table().read(values);
        if (settings.is_mosaic()) return reference_mosaic(mosaic, input);
        const GlyphSet glyphs(host(), settings);
        AsciiPlan plan(settings, glyphs, format);
        if (light.amount > 0) plan.light(settings, &prefilter.measure(input, light));
        Frame expected = ascii.render(plan, input, actual.format);
        EXPECT_EQ(actual.cells != nullptr, settings.view == AsciiSettings::View::result);
        EXPECT_TRUE(!actual.cells || std::ranges::equal(actual.cells->cells, ascii.cells, {}, &Cell::glyph,
                                                        [&](const ScalarAscii::Cell& cell) {
                                                            return glyphs.codes[cell.glyph];
                                                        }));
        return expected;
    };
    for (const int shift : {0, 1, 9}) {
        const Frame input = random_scene(dice, format, shift);
        const Frame actual = rig(input);
        ASSERT_EQ(max_difference(actual, expected_of(input, actual)), 0) << "shifted by " << shift;
    }
}

/// The defaults at every size, and then random settings.
void compare_many(const std::string& name, Backend backend, int random_cases) {
    Dice dice(1);
    for (const Size size : awkward_sizes) compare({name}, random_format(dice, size), backend, 1, dice);
    for (int i = 0; i < random_cases && !testing::Test::HasFailure(); ++i) {
        const EffectRequest request = random_request(dice, name);
        compare(request, random_format(dice, awkward_sizes[(i + 6) % awkward_sizes.size()]), backend, 1,
                dice);
    }
}

class Forms : public testing::TestWithParam<std::string> {
    void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(Forms, EverySimdTargetEqualsTheScalarForm) {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        ASSERT_STREQ(simd_target(), hwy::TargetName(target));
        compare_many(GetParam(), Backend::cpu, 72);
    }
}

TEST_P(Forms, AnyNumberOfThreadsEqualsTheScalarForm) {
    Dice dice(2);
    compare({GetParam()}, {.size = {701, 449}, .layout = Layout::yuv420}, Backend::cpu, 3, dice);
    compare({GetParam()}, {.size = {520, 400}, .alpha = true}, Backend::cpu, 8, dice);
}

TEST_P(Forms, TheComputeShaderMatchesTheScalarForm) {
    const Rig rig({GetParam()}, Backend::gl);
    ASSERT_NE(rig.renderer.explain({.size = {8, 8}}).find(GetParam() + " on gl"), std::string::npos);
    compare_many(GetParam(), Backend::gl, 18);
}

INSTANTIATE_TEST_SUITE_P(Kernel, Forms, testing::Values("ascii", "autolight", "edges", "sobel"),
                         [](const auto& test) { return test.param; });

TEST(FormsAtTheLimits, TheLargestKernelsAndEveryViewMatchOnBothBackEnds) {
    const std::vector<EffectRequest> requests{
        {"edges", {{"sigma", "4"}, {"k", "2"}, {"p", "100"}, {"phi", "100"}, {"epsilon", "2"}}},
        {"ascii", {{"cell", "63"}, {"aspect", "3"}, {"votes", "1"}}},
        {"ascii", {{"cell", "64"}, {"aspect", "3"}}},
        {"ascii", {{"cell", "4"}, {"aspect", "0.5"}}},
        {"ascii", {{"aspect", "2"}, {"background", "0000"}}},
        {"ascii", {{"charset", "blocks"}, {"cell", "64"}, {"aspect", "3"}}},
        {"ascii", {{"view", "lines"}}},
        {"ascii", {{"view", "directions"}}},
        {"ascii", {{"view", "votes"}}},
        {"ascii", {{"view", "means"}}}};
    for (const Backend backend : {Backend::cpu, Backend::gl}) {
        Dice dice(3);
        for (const EffectRequest& request : requests) {
            compare(request, {.size = {134, 200}, .layout = Layout::yuv420}, backend, 1, dice);
        }
    }
}

}  // namespace
}  // namespace gobo::test
