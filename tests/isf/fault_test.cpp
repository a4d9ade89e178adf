// What is wrong with a shader is named, with its file and line.

#include "isf.hpp"
#include "random_frames.hpp"
#include "shader_rig.hpp"
#include "system.hpp"

namespace gobo::test {
namespace {

using namespace std::string_literals;

using Fault = Shader;

TEST_F(Fault, ATypoOnLineSevenIsReportedThere) {
    for (const std::string end : {"\n", "\r\n", "\r"}) {
        for (const char* typo : {"vec4 a = colour;", "float a = 1.0 2.0;", "#nonsense",
                                 "float a = \xe2\x88\x92"
                                 "1.0;"}) {
            std::string text;
            for (const char* line : {"/*{", R"("PASSES": [{}, {}])", "}*/", "#version 120",
                                     "void main() { /* two", "lines */", typo, "}"})
                text += line + end;
            EXPECT_REFUSED(load_text(text), Error, path + ":7: ") << typo;
        }
    }
    EXPECT_REFUSED(load("", "uint fine = 1;\noops;"), Error, path + ":4: ");
    EXPECT_REFUSED(load("", "float sample;\noops;"), Error, path + ":4: ");
    EXPECT_REFUSED(load_text("\nvoid mainImage(out vec4 c, vec2 p) { c = oops; }"), Error, path + ":2: ");
    write_file(folder / "look.vs", "void main() {\noops();\n}");
    EXPECT_REFUSED(load("", ""), Error, folder / "look.vs:2: ");
}

TEST_F(Fault, ABrokenHeaderIsNamed) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"\n\n\"INPUTS\": [1 2]", "look.fs:3: the header is not valid JSON"},
        {R"("INPUTS": 3)", "INPUTS must be a list"},
        {R"("INPUTS": [{"TYPE": "float"}])", "input 1 has no NAME"},
        {R"("INPUTS": [{"NAME": "a", "TYPE": "flaot"}])",
         "input 'a': its TYPE cannot be 'flaot'; did you mean 'float'?"},
        {R"("INPUTS": [{"NAME": "a;b", "TYPE": "float"}])", "must be letters"},
        {R"("INPUTS": [{"NAME": "a", "TYPE": "float", "MAX": [1]}])", "MAX must be a number"},
        {R"("INPUTS": [{"NAME": "a", "TYPE": "float"}], "PASSES": [{"TARGET": "a"}])", "'a' is used twice"},
        {R"("INPUTS": [{"NAME": "TIME", "TYPE": "bool"}])", "TIME"},
        {R"("PASSES": [{}, {"WIDTH": "$WIDHT / 2"}])", "pass 2: WIDTH: '$WIDHT / 2'"},
        {R"("IMPORTED": {"noise": {"PATH": "gone.png"}})",
         "image 'noise': cannot read '" + folder / "gone.png"},
        {R"("IMPORTED": {"noise": {"PATH": ")" + device_name() + R"("}})", "not a regular file"},
        {R"("A": )" + std::string(9999, '['), "nested"}};
    for (const auto& item : cases) EXPECT_REFUSED(load(item.first, ""), Error, item.second);
    EXPECT_REFUSED(load_text("void main() { gl_FragColor = vec4(TIME); }"), Error, "no ISF header");
    EXPECT_REFUSED(load_text("/*{}*/"), Error, "missing main()");
    EXPECT_REFUSED(load_text("\n/*{"), Error, "look.fs:2: this comment has no closing");
    EXPECT_REFUSED(load_text("\xff\xfe/\0*\0"s), Error, "UTF-16");
}

TEST_F(Fault, LimitsAreNamed) {
    std::string passes = "{}";
    for (int i = 0; i < 64; ++i) passes += ", {}";
    EXPECT_REFUSED(load(R"("PASSES": [)" + passes + "]", ""), Error, "limit of 64 passes");
    EXPECT_REFUSED(load("", std::string(1 << 20, ' ')), Error, "limit of 1 MiB");
    for (const auto& item :
         {std::pair(R"("WIDTH": "$WIDTH * 500")", "buffer 'big': '$WIDTH * 500' gives 20000"),
          {R"("WIDTH": 16000, "HEIGHT": 16000)", "135 megapixels"},
          {R"("WIDTH": 16384, "HEIGHT": 8200, "FLOAT": true)", "2 GiB"},
          {R"("WIDTH": "0 / 0")", "gives no number"},
          {R"("GOBO_TRIANGLES": 6e6)", "triangles"}}) {
        load(R"("PASSES": [{"TARGET": "big", )"s + item.first + "}]", "");
        EXPECT_REFUSED(probe(), Error, item.second);
    }
}

TEST_F(Fault, AValueThatWouldBurstABufferIsRefusedAndTheOldOneHolds) {
    load(
        R"("INPUTS": [{"NAME": "n", "TYPE": "float", "DEFAULT": 3}], "PASSES": [{"TARGET": "a", "WIDTH": "$n"}, {}])",
        "gl_FragColor = IMG_SIZE(a).xxxx / 255.0;");
    EXPECT_EQ(probe().r, 3);
    EXPECT_REFUSED(set(*renderer, 0, "n", "20000"), Error, "past the limit");
    EXPECT_EQ(probe().r, 3);
}

TEST(Header, AnyMixOfValuesGivesUsableParametersOrAnError) {
    const std::array keys{"TYPE", "DEFAULT", "MIN", "MAX", "VALUES", "LABELS", "LABEL"};
    const std::array values{"null", "true", "-3",          "0.5",          "1e300",          "\"\"", "\"7\"",
                            "[]",   "[1]",  "[2, -1e300]", "[0, 0, 0, 9]", "[\"A\", \"a\"]", "{}"};
    const std::array types{"event", "bool", "long", "float", "point2D", "color", "image", "audio"};
    Dice dice(1);
    const auto any = [&](const auto& items) {
        return std::string(items.at(dice.between(0, std::ssize(items) - 1)));
    };
    int accepted = 0;
    for (int round = 0; round < 2000; ++round) {
        std::string input = R"({"NAME": "a", "TYPE": ")" + any(types) + "\"";
        for (int i = dice.between(0, 3); i > 0; --i) input += ", \"" + any(keys) + "\": " + any(values);
        EffectType type;
        try {
            type = isf_effect({"a.fs", "/*{\"INPUTS\": [" + input + "}]}*/"});
        } catch (const Error& error) {
            EXPECT_THAT(error.what(), testing::StartsWith("a.fs: input 'a': "));
        }
        for (const ParamSpec& spec : type.params) EXPECT_NO_THROW(spec.parse(spec.initial)) << input;
        accepted += type.params.empty() ? 0 : 1;
    }
    EXPECT_GT(accepted, 500);
}

}  // namespace
}  // namespace gobo::test
