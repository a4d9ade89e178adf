#include "preset.hpp"

#include <fmt/core.h>

#include <map>

#include "chains.hpp"
#include "checks.hpp"
#include "files.hpp"
#include "gl_host.hpp"
#include "random_frames.hpp"
#include "system.hpp"
#include "version_1_every_parameter_toml.hpp"
#include "version_1_toml.hpp"

namespace gobo::test {
namespace {

using Texts = std::map<std::string, std::string>;

void expect_version_1(const std::string& text) {
    const ChainSpec preset = parse_preset(text, "looks/a.toml");
    ASSERT_EQ(preset.size(), 3);
    EXPECT_EQ(preset[0].name, "edges");
    EXPECT_FALSE(preset[0].enabled);
    EXPECT_EQ(params_of(preset[0]), (Texts{{"lines", "true"}, {"threshold", "0.0045"}, {"autolight", "0"}}));
    EXPECT_TRUE(preset[1].enabled);
    EXPECT_EQ(params_of(preset[1]), (Texts{{"cell", "12"},
                                           {"match", "tone"},
                                           {"fill", "0"},
                                           {"autolight", "0"},
                                           {"contrast", "1.25"},
                                           {"color", "mono"},
                                           {"foreground", "39ff6acc"},
                                           {"ramp", " .:\"\\█"},
                                           {"font", "looks/fonts/mono.ttf"}}));
    EXPECT_EQ(preset[2].name, "sobel");
    EXPECT_TRUE(preset[2].enabled);
}

std::string with_line_ends(const std::string& text, const std::string& end) {
    std::string result;
    for (const char letter : text) result += letter == '\n' ? end : std::string(1, letter);
    return result;
}

TEST(Preset, Version1OpensWhole) {
    expect_version_1(std::string(embedded::version_1_toml));
}

// The first release wrote it, with every parameter of every effect that it had.
TEST(Preset, Version1OpensWithEveryParameterOfItsRelease) {
    const std::string text(embedded::version_1_every_parameter_toml);
    const ChainSpec chain = parse_preset(text, "a.toml");
    EXPECT_EQ(chain.size(), 18);
    // Read as the newest version, it has the values that are written in it and no others.
    const ChainSpec written =
        parse_preset("version = 2" + text.substr(text.find('\n', text.find("version = 1"))), "a.toml");
    for (std::size_t i = 0; i < chain.size(); ++i)
        EXPECT_THAT(params_of(chain[i]), testing::IsSupersetOf(params_of(written.at(i))));
    EXPECT_EQ(format_preset(parse_preset(format_preset(chain, "a.toml"), "a.toml"), "a.toml"),
              format_preset(chain, "a.toml"));
}

TEST(Preset, OpensAsEditorsSaveIt) {
    const std::string text(embedded::version_1_toml);
    for (const char* end : {"\r\n", "\n\n", " \t\n", "\n    "}) expect_version_1(with_line_ends(text, end));
    expect_version_1("\xef\xbb\xbf" + text);
    expect_version_1(text.substr(0, text.size() - 1));
}

TEST(Preset, WhatIsSavedOpensTheSame) {
    const ChainSpec preset = parse_preset(std::string(embedded::version_1_toml), "looks/a.toml");
    expect_version_1(format_preset(preset, "looks/b.toml"));
    EXPECT_THAT(format_preset(preset, "b.toml"), testing::HasSubstr("looks/fonts/mono.ttf"));
    EXPECT_THAT(parse_preset(format_preset({}, "a.toml"), "a.toml"), testing::IsEmpty());
}

TEST(Preset, AnyTextAndNumberSurviveSaving) {
    const std::vector<std::string> pieces{"\"", "'",          "\\", "\n", "\t", "#",
                                          "=",  "[[effect]]", "é",  "漢", " ",  "\x7f"};
    for (int seed = 0; seed < 200; ++seed) {
        Dice dice(seed);
        std::string ramp;
        for (int i = dice.between(1, 8); i > 0; --i)
            ramp += pieces.at(dice.between(0, static_cast<int>(pieces.size()) - 1));
        const std::string contrast = fmt::format("{}", dice.between(1000, 2000) / 999.0);
        const ChainSpec effects = make_chain({{"ascii", {{"ramp", ramp}, {"contrast", contrast}}}});
        const ChainSpec read = parse_preset(format_preset(effects, "a.toml"), "a.toml");
        ASSERT_EQ(read.size(), 1);
        EXPECT_EQ(params_of(read[0]), params_of(effects[0]));
    }
}

TEST(Preset, AFaultIsNamedWithItsLine) {
    const std::string top = "version = 1\n[[effect]]\nname = 'ascii'\n";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"version = 3\nnovelty = true", "a.toml:1: this preset is version 3"},
        {"[[effect]]\nname = 'ascii'", "it has no version"},
        {"", "it has no version"},
        {"version = 1\n", "it has no [[effect]]"},
        {"version = 1\n[effect]\nname = 'ascii'", "a.toml:2: write [[effect]]"},
        {"version = 1\n[[effect]]\nname = 'asci'", "a.toml:3: there is no effect"},
        {"Version = 1\n", "did you mean 'version'"},
        {top + "cell = 8", "a.toml:4: cell is a parameter; put it under [effect.params]"},
        {top + "enabled = 'no'", "a.toml:4: enabled must be"},
        {top + "[effect.params]\ncel = 8", "did you mean 'cell'"},
        {top + "[effect.params]\n\ncell = 9000", "a.toml:6: "},
        {top + "[effect.params]\nforeground = 112233", "a.toml:5: foreground must be in quotes"},
        {top + "[effect.params]\ncolor = mono", "a.toml:5: this is not TOML"},
        {"\xff\xfev", "UTF-16"}};
    for (const auto& entry : cases) EXPECT_REFUSED(parse_preset(entry.first, "a.toml"), Error, entry.second);
}

TEST(Preset, PastALimitIsRefused) {
    std::string text = "version = 1\n";
    for (int i = 0; i < 65; ++i) text += "[[effect]]\nname = 'sobel'\n";
    EXPECT_REFUSED(parse_preset(text, "a.toml"), Error, "limit of 64");
    const TempDir folder;
    write_file(folder / "big.toml", std::string((1 << 20) + 1, '\n'));
    EXPECT_REFUSED(read_preset_file(folder / "big.toml"), Error, "1 MiB");
    EXPECT_REFUSED(read_preset_file(device_name()), Error, device_name());
}

TEST(Preset, EachBuiltInOneHasALookOfItsOwn) {
    GlHost host;
    Dice dice(1);
    std::vector<Frame> looks{random_scene(dice, {.size = {128, 96}}, 0)};
    for (const BuiltinPreset& preset : builtin_presets()) {
        EXPECT_EQ(find_builtin_preset(preset.name), &preset);
        Renderer renderer(parse_preset(preset.text, preset.name), {}, host);
        const Frame look = renderer.start(looks.front(), {})();
        for (const Frame& other : looks) EXPECT_GT(max_difference(look, other), 30) << preset.name;
        looks.push_back(look);
    }
    EXPECT_REFUSED(find_builtin_preset("matrx"), UsageError, "did you mean 'matrix'");
    EXPECT_EQ(find_builtin_preset("./matrix"), nullptr);
}

TEST(Preset, AnUpdateKeepsEveryByteThatItNeedNotChange) {
    const ChainSpec chain = make_chain({{"ascii", {{"ramp", "░█"}, {"cell", "12"}}, false}, {"sobel"}});
    const std::string tail = "\n[[effect]]\nname = \"sobel\"\n";
    const std::string top = "version = 2 # Mine\n[[effect]]\nname = 'ascii' # Text\n";
    for (const auto& [before, after] : std::vector<std::pair<std::string, std::string>>{
             {"[effect.params]\nramp = '░█' # é\ncell = 6 # px\n",
              "enabled = false\n[effect.params]\nramp = '░█' # é\ncell = 12 # px\n"},
             {"enabled = true\nparams = { ramp = '░█', cell = 6 }\n",
              "enabled = false\nparams = { ramp = '░█', cell = 12 }\n"},
             {"params = { ramp = '░█' }\n", "enabled = false\nparams = { cell = 12, ramp = '░█' }\n"},
             {"params.ramp = '░█'", "enabled = false\nparams.ramp = '░█'\nparams.cell = 12\n"},
             {"# End\n", "enabled = false\n\n[effect.params]\ncell = 12\nramp = \"░█\"\n# End\n"}}) {
        EXPECT_EQ(update_preset(top + before, chain, "a.toml"), fmt::format("{}{}{}", top, after, tail));
    }
    EXPECT_EQ(update_preset("version = 2\r\n[[effect]]\r\nname = 'ascii'\r\n",
                            make_chain({{"ascii", {}, false}}), "a.toml"),
              "version = 2\r\n[[effect]]\r\nname = 'ascii'\r\nenabled = false\r\n");
    EXPECT_FALSE(update_preset(top, make_chain({{"sobel"}}), "a.toml"));
    EXPECT_FALSE(update_preset("version = 1\neffect = [{ name = 'ascii' }]", chain, "a.toml"));
}

}  // namespace
}  // namespace gobo::test
