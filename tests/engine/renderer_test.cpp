#include "chains.hpp"

#include <map>

#include "checks.hpp"
#include "gl_host.hpp"
#include "random_frames.hpp"

namespace gobo::test {
namespace {

using Requests = std::vector<EffectRequest>;
constexpr FrameFormat video{.size = {64, 48}, .layout = Layout::yuv420, .tags = {.range = Range::limited}};

std::string plan_of(const Requests& effects, Backend backend, const FrameFormat& input = video) {
    GlHost host;
    return Renderer(make_chain(effects), {.backend = backend}, host).explain(input);
}

TEST(Plan, KernelEffectsKeepYuvAsItIsAndNeedNoGl) {
    BasicHost no_gl;
    EXPECT_EQ(Renderer(make_chain(Requests{{"edges"}, {"ascii"}}), {}, no_gl).explain(video),
              "autolight on cpu: 64x48 yuv420 bt709 limited\n"
              "effect    edges on cpu: 64x48 yuv420 bt709 limited\n"
              "effect    ascii on cpu: 64x48 yuv420 bt709 limited\n");
}

TEST(Plan, ConvertsOnceAsLateAsItCanAndNeverToRgb) {
    const Requests effects{{"edges"}, {"ascii", {{"cell", "9"}}}, {"sobel", {{"color", "direction"}}}};
    EXPECT_EQ(plan_of(effects, Backend::cpu),
              "autolight on cpu: 64x48 yuv420 bt709 limited\n"
              "effect    edges on cpu: 64x48 yuv420 bt709 limited\n"
              "convert   on cpu: 64x48 yuv444 bt709 limited\n"
              "effect    ascii on cpu: 64x48 yuv444 bt709 limited\n"
              "autolight on cpu: 64x48 yuv444 bt709 limited\n"
              "effect    sobel on cpu: 64x48 yuv444 bt709 limited\n");
    EXPECT_THAT(plan_of(effects, Backend::cpu, {.size = {8, 8}}),
                testing::Not(testing::HasSubstr("convert")));
}

TEST(Plan, NeighboursOnTheGpuShareOneUploadAndOneDownload) {
    EXPECT_EQ(plan_of({{"sobel"}, {"ascii", {{"cell", "9"}, {"background", "0000"}}}}, Backend::gl),
              "upload    64x48 yuv420 bt709 limited\n"
              "autolight on gl: 64x48 yuv420 bt709 limited\n"
              "effect    sobel on gl: 64x48 yuv420 bt709 limited\n"
              "convert   on gl: 64x48 yuv444 bt709 limited\n"
              "effect    ascii on gl: 64x48 yuva444 bt709 limited\n"
              "download  64x48 yuva444 bt709 limited\n");
}

TEST(Plan, ShadersAndComputeEffectsShareOneUploadAndOneDownload) {
    GlHost host;
    const Requests effects{{"sobel"}, {"lens"}, {"ascii"}, {"flag"}};
    EXPECT_EQ(Renderer(make_chain(effects), {.backend = Backend::gl, .yuv_out = true}, host).explain(video),
              "upload    64x48 yuv420 bt709 limited\n"
              "autolight on gl: 64x48 yuv420 bt709 limited\n"
              "effect    sobel on gl: 64x48 yuv420 bt709 limited\n"
              "convert   on gl: 64x48 rgb\n"
              "effect    lens on gl: 64x48 rgb\n"
              "effect    ascii on gl: 64x48 rgb\n"
              "effect    flag on gl: 64x48 rgb\n"
              "convert   on gl: 64x48 yuv420 bt709 limited\n"
              "download  64x48 yuv420 bt709 limited\n");
}

TEST(Renderer, ShadersGetTrueRgbAndGiveTrueYuvOnBothBackEnds) {
    Dice dice(4);
    GlHost host;
    EffectType shader = *find_effect("invert");
    shader.make_cpu = nullptr;
    ChainSpec nothing = chain_of(shader);
    apply_edit(nothing, parse_edit(nothing[0], "amount", "0"));
    for (const Backend backend : {Backend::cpu, Backend::gl}) {
        Renderer to_rgb(nothing, {.backend = backend}, host);
        Renderer to_yuv(nothing, {.backend = backend, .yuv_out = true}, host);
        for (int round = 0; round < 40; ++round) {
            const FrameFormat format = random_format(dice, {dice.between(1, 70), dice.between(1, 6)});
            std::array<Rgba, 35 * 3> blocks{};
            std::ranges::generate(blocks, [&] { return dice.color(); });
            // A shader leaves no colour under a clear pixel.
            for (Rgba& block : blocks) block.a |= 1;
            const auto paint = [&](int x, int y) { return blocks.at(y / 2 * 35 + x / 2); };
            const Frame input = painted(format, paint);
            const Frame rgb = to_rgb.start(input, {})();
            const Frame yuv = to_yuv.start(input, {})();
            ASSERT_LE(
                max_difference(rgb, painted(rgb.format, [&](int x, int y) { return color_at(input, x, y); })),
                1);
            ASSERT_EQ(yuv.format.layout, Layout::yuv420);
            ASSERT_LE(max_difference(yuv, painted(yuv.format, paint)), 1) << describe(format);
        }
    }
}

/// `kinds` has a letter an effect: k has both forms, p too but prefers a GPU, s has only GL, and d only the
/// CPU. The result has c or g.
std::string placed(std::string_view kinds, Backend backend, bool hardware, bool seeks_gpu = true) {
    const EffectType::Factory some = [](const Services&) { return nullptr; };
    const std::map<char, EffectType> all{{'k', {.make_cpu = some, .make_gl = some}},
                                         {'p', {.make_cpu = some, .make_gl = some, .prefers_gpu = true}},
                                         {'s', {.make_gl = some}},
                                         {'d', {.make_cpu = some}}};
    std::vector<const EffectType*> types;
    for (const char kind : kinds) types.push_back(&all.at(kind));
    std::string letters;
    for (const Device device : assign_devices(types, backend, [&] { return hardware; }, {}, seeks_gpu))
        letters += backend_name(device)[0];
    return letters;
}

TEST(Plan, AKernelJoinsANeighbourOnAHardwareGpu) {
    EXPECT_EQ(placed("kkskkdk", Backend::automatic, true), "gggggcc");
    EXPECT_EQ(placed("kkskkdk", Backend::automatic, false), "ccgcccc");
    EXPECT_EQ(placed("kk", Backend::automatic, true), "cc");
    EXPECT_EQ(placed("ksd", Backend::cpu, true), "cgc");
    EXPECT_EQ(placed("ksd", Backend::gl, false), "ggc");
}

TEST(Plan, ACostlyEffectGoesToAHardwareGpuAndTakesItsNeighbours) {
    EXPECT_EQ(placed("kpkdk", Backend::automatic, true), "gggcc");
    EXPECT_EQ(placed("kpk", Backend::automatic, false), "ccc");
    EXPECT_EQ(placed("kpk", Backend::automatic, true, false), "ccc");
    EXPECT_EQ(placed("kpk", Backend::cpu, true), "ccc");
}

TEST(Renderer, ALookWhoseSpeedMovesNeverForgets) {
    GlHost host;
    const ChainSpec chain = make_chain({{"flag", {{"speed", "0..4:ramp:1s"}}},
                                        {"ripple", {{"speed", "0..4:sine:1s"}}},
                                        {"ripple", {{"speed", "2"}, {"strength", "0..1:sine:1s"}}}});
    EXPECT_THAT(Renderer(chain, {}, host).memories(),
                testing::ElementsAre(Memory::lasts, Memory::lasts, Memory::none));
}

TEST(Renderer, ALookStaysOnTheCpuWhenTheGpuThatWasSoughtDoesNotStart) {
    struct BrokenHost : BasicHost {
        bool may_have_gpu() override { return true; }
        gl::Context& gl() override {
            ++tries;
            throw Error("no driver");
        }
        int tries = 0;
    } host;
    Renderer renderer(make_chain({{"lens"}, {"toon"}}), {}, host);
    for (const Stage& stage : renderer.stages()) EXPECT_EQ(stage.device, Device::cpu);
    EXPECT_EQ(renderer.start(flat({.size = {16, 16}}, {}), {})().format.size, (Size{16, 16}));
    EXPECT_EQ(host.tries, 1);
}

TEST(Renderer, ALookWhoseShaderIsRefusedRunsOnTheCpuAndSaysSo) {
    struct WarnedHost : GlHost {
        void warn(const std::string& message) override { said += message; }
        std::string said;
    } host;
    EffectType refused = *make_chain({{"invert"}}).front().type;
    refused.precompile = [](gl::Context&) -> std::shared_ptr<const void> {
        throw Error("the driver refuses it");
    };
    ChainSpec chain = make_chain({{"invert"}});
    chain.front().type = std::make_shared<EffectType>(refused);
    Renderer renderer(chain, {.backend = Backend::gl}, host);
    EXPECT_EQ(renderer.stages().front().device, Device::cpu);
    EXPECT_EQ(host.said, "the driver refuses it; what can run on the CPU runs there");
}

TEST(Renderer, GivesTheSamePictureWhereverEachEffectRuns) {
    Dice dice(1);
    Frame input = random_scene(dice, {.size = {70, 50}, .alpha = true});
    input.pts = Ticks(5);
    input.duration = Ticks(7);
    const Requests effects{{"sobel"}, {"edges"}, {"ascii"}};
    GlHost host;
    const Frame expected = Renderer(make_chain(effects), {}, host).start(input, {})();

    ChainSpec mixed = make_chain(effects);
    EffectType cpu_only = *mixed[1].type;
    cpu_only.make_gl = nullptr;
    mixed[1] = chain_of(cpu_only)[0];
    for (const ChainSpec& chain : {make_chain(effects), mixed}) {
        Renderer renderer(chain, {.backend = Backend::gl}, host);
        const Frame actual = renderer.start(input, {})();
        EXPECT_EQ(max_difference(actual, expected), 0);
        EXPECT_EQ(actual.pts, Ticks(5));
        EXPECT_EQ(actual.duration, Ticks(7));
    }
}

TEST(Renderer, ConvertsSharedChromaAlikeOnBothBackEnds) {
    Dice dice(2);
    GlHost host;
    const Requests odd_cells{{"ascii", {{"cell", "5"}}}};
    for (const Layout layout : {Layout::yuv420, Layout::yuv422}) {
        const Frame input = random_scene(dice, {.size = {71, 33}, .layout = layout, .alpha = true});
        const Frame on_cpu = Renderer(make_chain(odd_cells), {}, host).start(input, {})();
        EXPECT_EQ(on_cpu.format.layout, Layout::yuv444);
        EXPECT_EQ(
            max_difference(Renderer(make_chain(odd_cells), {.backend = Backend::gl}, host).start(input, {})(),
                           on_cpu),
            0);
    }
}

TEST(Renderer, ForTextAloneCellsAreTallAndNothingIsDrawn) {
    GlHost host;
    for (const Backend backend : {Backend::cpu, Backend::gl}) {
        Renderer renderer(make_chain(Requests{{"ascii"}}), {.backend = backend, .text_only = true}, host);
        const Frame frame =
            renderer.start(flat(video, {255, 255, 255}), {}, {.pixels = false, .cells = true})();
        EXPECT_EQ(frame.planes[0].data, nullptr);
        EXPECT_EQ(frame.cells->cells, std::vector(24, Cell{U'B', {255, 255, 255}, {115, 115, 115}}));
    }
    EXPECT_EQ(
        Renderer(make_chain(Requests{{"ascii", {{"aspect", "1"}}}}), {.text_only = true}, host).cell_size(),
        (Size{8, 8}));
    EXPECT_EQ(Renderer(make_chain(Requests{{"ascii"}, {"sobel"}}), {}, host).cell_size(), std::nullopt);
}

TEST(Renderer, ABadOneIsRefusedWithTheNearestNameBeforeGlIsAskedFor) {
    BasicHost no_gl;
    const auto build = [&](const Requests& effects) {
        const Renderer renderer(make_chain(effects), {.backend = Backend::gl}, no_gl);
    };
    EXPECT_REFUSED(build({{"ascii"}, {"acsii"}}), UsageError, "did you mean 'ascii'?");
    EXPECT_REFUSED(build({{"ascii", {{"colour", "mono"}}}}), UsageError, "did you mean 'color'?");
    EXPECT_REFUSED(build({{"ascii", {{"cell", "3"}}}}), UsageError, "ascii: cell must be");
    EXPECT_REFUSED(build(Requests(65, {"sobel"})), UsageError, "limit of 64");
}

TEST(Registry, ANameHasOneTypeEverywhereAndEveryParameterHasHelp) {
    std::map<std::string, ParamType> types;
    for (const EffectType& effect : builtin_effects()) {
        for (const ParamSpec& spec : effect.params) {
            // ascii's cell is a width, and dither's a size.
            const std::string key = spec.name == "cell" ? effect.name + " cell" : spec.name;
            EXPECT_EQ(types.emplace(key, spec.type).first->second, spec.type) << spec.name;
            EXPECT_NE(spec.help, "") << spec.name;
        }
    }
}

TEST(Renderer, ARefusedChainTakesBackTheValuesThatItHadAlreadyGiven) {
    BasicHost host;
    Renderer renderer(make_chain({{"ascii", {{"ramp", " "}, {"background", "0000ff"}, {"fill", "0"}}},
                                  {"dither", {}, false}}),
                      {}, host);
    const ChainSpec before = renderer.chain();
    const std::vector<ChainEdit> edits{parse_edit(before[0], "background", "ff0000"),
                                       parse_edit(before[1], "kernel", "none such")};
    EXPECT_THROW(renderer.apply(edits), UsageError);
    EXPECT_TRUE(renderer.chain() == before);
    EXPECT_EQ(color_at(renderer.start(flat({.size = {8, 8}}, {}), {})(), 4, 4), (Rgba{0, 0, 255}));
}

}  // namespace
}  // namespace gobo::test
