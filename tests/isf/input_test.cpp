// A shader's inputs as parameters.

#include "audio_analysis.hpp"
#include "preset.hpp"
#include "shader_files.hpp"
#include "shader_rig.hpp"
#include "system.hpp"

namespace gobo::test {
namespace {

using Input = Shader;

TEST_F(Input, BoolsHaveTheirDefaultsHoweverTheyAreWritten) {
    load_probe(R"({"NAME": "a", "TYPE": "bool", "DEFAULT": true}, {"NAME": "b", "TYPE": "bool", "DEFAULT": 1},
                  {"NAME": "c", "TYPE": "bool", "DEFAULT": 1.0}, {"NAME": "d", "TYPE": "bool"})",
               "a, b, d, c");
    EXPECT_EQ(probe(), (Rgba{1, 1, 0, 1}));
    set(*renderer, 0, "b", "off");
    EXPECT_EQ(probe().g, 0);
}

TEST_F(Input, NumbersKeepTheirDefaultOrTakeTheMiddle) {
    load_probe(R"({"NAME": "a", "TYPE": "float", "MIN": 10, "MAX": 20}, {"NAME": "b", "TYPE": "float"},
                  {"NAME": "c", "TYPE": "float", "DEFAULT": 5, "MIN": 1, "MAX": 0},
                  {"NAME": "d", "TYPE": "long", "MIN": 3, "MAX": 9})",
               "a, 10.0 * b, c, d");
    EXPECT_EQ(probe(), (Rgba{15, 5, 5, 3}));
    set(*renderer, 0, Params{{"b", "7"}, {"d", "9"}});
    EXPECT_EQ(probe(), (Rgba{15, 70, 5, 9}));
    EXPECT_REFUSED(set(*renderer, 0, "a", "21"), UsageError, "from 10 to 20");
}

TEST_F(Input, AMenuIsSetByLabelOrByValue) {
    load_probe(
        R"({"NAME": "m", "TYPE": "long", "VALUES": [4, 8, 15], "LABELS": ["Soft Light", "Add", "Add"], "DEFAULT": 8})",
        "m");
    EXPECT_EQ(probe().r, 8);
    for (const auto& [text, value] : {std::pair("soft LIGHT", 4), {"15", 15}, {"add", 8}, {"add 3", 15}}) {
        set(*renderer, 0, "m", text);
        EXPECT_EQ(probe().r, value) << text;
    }
    EXPECT_REFUSED(set(*renderer, 0, "m", "5"), UsageError, "soft light");
}

TEST_F(Input, AColoursDefaultIsExact) {
    load_probe(R"({"NAME": "c", "TYPE": "color", "DEFAULT": [0.001, 0.002, 0.003, 0.004]})", "c * 10000.0");
    EXPECT_EQ(probe(), (Rgba{10, 20, 30, 40}));
    load_probe(R"({"NAME": "c", "TYPE": "color"})", "c * 255.0", {{"c", "#10203040"}});
    EXPECT_EQ(probe(), (Rgba{16, 32, 48, 64}));
}

TEST_F(Input, APointFromTheTopLeftIsGivenInTheShadersOwnTerms) {
    const std::vector<std::tuple<std::string, std::string, Rgba, Rgba>> cases{
        {R"("DEFAULT": [0.2, 0.4], "MIN": [0, 0], "MAX": [1, 1])", "p * 100.0", {20, 40}, {25, 90}},
        {R"("DEFAULT": [20, 40], "MIN": [10, 0], "MAX": [110, 200])", "p", {20, 40}, {35, 180}},
        {R"("DEFAULT": [0.2, 0.4])", "p * 100.0", {20, 40}, {25, 90}},
        {R"("DEFAULT": [0.2, 0.4])", "100.0 * p / RENDERSIZE", {20, 40}, {25, 90}},
        {R"("DEFAULT": [30, 7])", "p", {30, 7}, {10, 18}}};
    for (const auto& [keys, shown, initial, moved] : cases) {
        load_probe(R"({"NAME": "p", "TYPE": "point2D", )" + keys + "}", shown + ", 0, 255");
        EXPECT_EQ(probe(), initial) << keys;
        set(*renderer, 0, "p", "0.25, 0.1");
        EXPECT_EQ(probe(), moved) << keys;
    }
    for (const char* wrong : {"0.5", "2,0", "0,5,0,5", "a,b"})
        EXPECT_REFUSED(set(*renderer, 0, "p", wrong), UsageError, "must be x,y");
}

TEST_F(Input, ThePointerOrTheParameterWinsWhicheverMovedLast) {
    load_probe(R"({"NAME": "p", "TYPE": "point2D", "MAX": [100, 100], "GOBO_POINTER": true})", "p, 0, 255");
    const FrameContext there{.pointer = Pointer{0.3, 0.2}};
    EXPECT_EQ(probe(there), (Rgba{30, 80}));
    set(*renderer, 0, "p", "0.5,0.5");
    EXPECT_EQ(probe(there), (Rgba{50, 50}));
    EXPECT_EQ(probe({.pointer = Pointer{0.1, 0.2}}), (Rgba{10, 80}));
}

TEST_F(Input, AnEventLastsOneFrameAndIsNotSaved) {
    load_probe(R"({"NAME": "go", "TYPE": "event"})", "go", {{"go", "on"}});
    EXPECT_EQ(probe().r, 1);
    EXPECT_EQ(probe().r, 0);
    set(*renderer, 0, Params{{"go", "1"}, {"go", "0"}});
    EXPECT_EQ(probe().r, 1);
    EXPECT_EQ(probe().r, 0);
    EXPECT_FALSE(params_of(renderer->chain()[0]).contains("go"));
}

TEST_F(Input, SoundIsARowAChannelAndSilenceWhereThereIsNone) {
    load_probe(
        R"({"NAME": "wave", "TYPE": "audio", "MAX": 1}, {"NAME": "bins", "TYPE": "audioFFT", "MAX": 4})",
        "100.0 * vec3(IMG_PIXEL(wave, vec2(0.5)).r, IMG_PIXEL(wave, vec2(0.5, 1.5)).g, IMG_PIXEL(bins, "
        "vec2(2.5, 0.5)).b),"
        "IMG_SIZE(bins).x + 10.0 * IMG_SIZE(bins).y");
    EXPECT_TRUE(needs_audio(renderer->chain()));
    EXPECT_EQ(probe(), (Rgba{50, 50, 0, 14}));

    const auto audio = std::make_shared<AudioAnalysis>(AudioAnalysis{{{}, {}}});
    audio->channels[0].wave[100] = 0.5;
    audio->channels[1].wave[2000] = -0.8F;
    audio->channels[0].spectrum[600] = 0.36F;
    Frame frame = corners();
    frame.audio = audio;
    EXPECT_EQ(render(frame)[0], (Rgba{75, 10, 60, 24}));
}

TEST_F(Input, APresetKeepsAShaderAndItsValuesAndMovesWithThem) {
    write_file(folder / "a.png", "picture");
    load_probe(
        R"({"NAME": "p", "TYPE": "point2D", "MAX": [100, 100]}, {"NAME": "name", "TYPE": "long", "VALUES": [1, 7]},
                  {"NAME": "mask", "TYPE": "image"})",
        "p, name, IMG_SIZE(mask).x", {{"p", "0.25,0.1"}, {"name", "7"}, {"mask", folder / "a.png"}});
    const std::string text = format_preset(renderer->chain(), folder / "a.toml");
    const TempDir moved;
    std::filesystem::rename(path, moved / "look.fs");
    std::filesystem::rename(folder / "a.png", moved / "a.png");
    renderer.emplace(parse_preset(text, moved / "a.toml"), RendererOptions{}, host);
    EXPECT_EQ(probe(), (Rgba{25, 90, 7, 2}));
}

TEST_F(Input, AReloadThatCannotRunChangesNothing) {
    const std::string inputs =
        R"({"NAME": "a", "TYPE": "float"}, {"NAME": "b", "TYPE": "float", "DEFAULT": 1, "MAX": )";
    load_probe(inputs + "99}", "a, b, 0, 1", {{"a", "5"}, {"b", "50"}});
    const auto save = [&](const std::string& more) {
        write_file(path, R"(/*{"INPUTS": [)" + inputs + "9}]" + more +
                             "}*/ void main() { gl_FragColor = vec4(a, b, 3, 4) / 255.0; }");
        renderer->apply(edit::Reload{std::make_shared<EffectType>(shader_effect(read_shader(path)))});
    };
    EXPECT_EQ(probe(), (Rgba{5, 50, 0, 1}));
    EXPECT_REFUSED(save(R"(, "PASSES": [{"WIDTH": "$WIDTH * 1000"}])"), Error, "past the limit");
    EXPECT_EQ(probe(), (Rgba{5, 50, 0, 1}));
    save("");
    EXPECT_EQ(probe(), (Rgba{5, 9, 3, 4}));
}

TEST_F(Input, ShadersAreFoundByNameInTheUsersFolders) {
    for (const char* below : {"mine/deep", "data/ISF"}) std::filesystem::create_directories(folder / below);
    for (const char* file : {"mine/deep/Soft Glow.fs", "data/ISF/Soft Glow.fs", "data/ISF/Trails.FS",
                             "mine/blur.fs", "mine/._Ghost.fs"})
        write_file(folder / file, "/*{}*/");
    set_environment("GOBO_SHADER_PATH", (folder / "none" + list_separator + folder / "mine").c_str());
    set_environment(data_variable, (folder / "data").c_str());
    EXPECT_EQ(find_effect("soft glow")->source->path, folder / "mine/deep/Soft Glow.fs");
    EXPECT_EQ(find_effect("Trails.fs")->source->path, folder / "data/ISF/Trails.FS");
    EXPECT_EQ(find_effect("blur")->source, nullptr);
    EXPECT_REFUSED(find_effect("Trials"), UsageError, "did you mean 'Trails'?");
    EXPECT_FALSE(installed_shaders().contains("._Ghost"));
    for (const char* name : {"GOBO_SHADER_PATH", data_variable}) set_environment(name, nullptr);
}

}  // namespace
}  // namespace gobo::test
