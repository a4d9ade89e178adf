// Shaders that were written for other hosts.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "frame_clock.hpp"
#include "shader_rig.hpp"

namespace gobo::test {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;
using testing::Each;
using testing::ElementsAre;

using Dialects = Shader;

std::string main_image(const std::string& color) {
    return "void mainImage(out vec4 c, vec2 p) { vec2 uv = p / iResolution.xy; c = " + color + "; }";
}

TEST_F(Dialects, AHeaderMayHaveTrailingCommas) {
    load(R"("INPUTS": [{"NAME": "a", "LABEL": "x,]", "TYPE": "color", "DEFAULT": [0, 1, 0, 1,],}, // Last
            ],)",
         "gl_FragColor = a;");
    EXPECT_EQ(probe(), green);
    EXPECT_EQ(renderer->chain()[0].type->params.at(0).help, "x,]");
}

TEST_F(Dialects, AShaderMayTakeANameThatGlslOrThePreludeHas) {
    for (const auto& [declarations, value] : std::vector<std::pair<std::string, std::string>>{
             {"float texture(vec2 p) { return p.x; }", "texture(vec2(.4))"},
             {"float texture = .4;", "texture"},
             {"int mod(int a, int b) { return a - a / b * b; }", "float(mod(7, 5)) * mod(1.2, 1.)"},
             {"float round(float x) { return .4; }", "round(9.) * round(vec2(.7)).x"},
             {"mat2 inverse(mat2 m) { return m; }", "inverse(mat2(.4))[0][0]"},
             {"float iGlobalTime = TIME + .4;", "iGlobalTime"},
             {"float noise2(float x) { return x; } const float sample = .4;", "noise2(sample)"},
             {"#define A .1\n#define A .4\n", "A"}}) {
        load_text(
            fmt::format("/*{{}}*/\n{}\nvoid main() {{ gl_FragColor = vec4({}); }}", declarations, value));
        EXPECT_EQ(probe(), (Rgba{102, 102, 102, 102})) << declarations;
    }
    load_probe(R"({"NAME": "smooth", "TYPE": "float", "MAX": 99})", "smooth", {{"smooth", "60"}});
    EXPECT_EQ(probe().r, 60);
    load_text("#define iGlobalTime (iTime + 1.)\n" + main_image("vec4(iGlobalTime)"));
    EXPECT_EQ(probe(), white);
}

TEST_F(Dialects, PlainShadersGetTheirHostsUniforms) {
    const FrameContext moment{.pts = 7s, .pointer = Pointer{0.25, 0.25}};
    load_text(
        "#ifdef GL_ES\nprecision mediump float;\n#endif\nuniform vec2 u_resolution, u_mouse; uniform float "
        "u_time;\nvoid main() { gl_FragColor = vec4(u_resolution.x, u_mouse.y, u_time, 0) / 255.; }");
    EXPECT_EQ(probe(moment), (Rgba{40, 15, 7}));
    load_text(
        "#extension GL_OES_standard_derivatives : enable\nuniform float time; uniform vec2 mouse; uniform "
        "vec2 "
        "resolution;\nvoid main(void) { gl_FragColor = vec4(resolution.y, 100. * mouse.y, time, 0) / 255.; "
        "}");
    EXPECT_EQ(probe(moment), (Rgba{20, 75, 7}));
    for (const char* place : {"v_texcoord", "gl_FragCoord.xy / u_tex0Resolution"}) {
        load_text(
            fmt::format("uniform sampler2D u_tex0; uniform vec2 u_tex0Resolution; varying vec2 v_texcoord;\n"
                        "void main() {{ gl_FragColor = texture2D(u_tex0, {}); }}",
                        place));
        EXPECT_THAT(render(), ElementsAre(red, green, blue, white)) << place;
    }
    load_text(
        "uniform sampler2D backbuffer; void main() { gl_FragColor = texture2D(backbuffer, vec2(.5)) + .2; }");
    probe();
    EXPECT_EQ(probe(), (Rgba{102, 102, 102}));
}

TEST_F(Dialects, ShadertoyHasMipmapsAndTheVideoOnTheOneChannelThatIsRead) {
    for (const char* color : {"textureLod(iChannel0, uv, 1.)", "texture(iChannel2, uv, 4.)"}) {
        load_text(main_image(color));
        for (const Rgba pixel : render()) EXPECT_LE(color_distance(pixel, {128, 128, 128}), 1) << color;
    }
    load_text(main_image("texture(iChannel1, uv).bgra"));
    EXPECT_THAT(render(), ElementsAre(blue, green, red, white));
    load_text(main_image("texture(iChannel1, uv) + texture(iChannel3, uv)"));
    EXPECT_THAT(render(), ElementsAre(red, green, blue, white));
    EXPECT_REFUSED(load_text(main_image("texture(iChannel0, vec3(uv, 1))")), Error, "cube map");
}

TEST_F(Dialects, ShadertoysExportRunsItsBufferAndCommonTabs) {
    json shader = json::parse(R"({"info": {"name": "Trail"}, "renderpass": [
        {"name": "Image", "type": "image", "inputs": [{"id": "A", "type": "buffer", "channel": 3}]},
        {"name": "Common", "type": "common", "code": "// Shared\nconst float gain = 0.2;"},
        {"name": "Buffer A", "type": "buffer", "outputs": [{"id": "A", "channel": 0}],
         "inputs": [{"id": "A", "type": "buffer", "channel": 0}, {"id": "V", "type": "webcam", "channel": 1}]}]})");
    json& tabs = shader["renderpass"];
    tabs[0]["code"] = main_image("texture(iChannel3, uv).grba");
    tabs[2]["code"] = main_image("texture(iChannel0, uv) + gain * texture(iChannel1, uv)");
    path = folder / "look.json";
    for (const json& saved : {shader, json::array({shader}), json{{"Shader", shader}}}) {
        load_text(saved.dump(1));
        EXPECT_EQ(probe(), (Rgba{0, 51, 0}));
        EXPECT_EQ(probe(), (Rgba{0, 102, 0}));
    }
    tabs[2]["code"] = "\n" + main_image("oops");
    EXPECT_REFUSED(load_text(shader.dump()), Error, "look.json: Buffer A:2: ");
    tabs[2]["inputs"][1]["type"] = "cubemap";
    EXPECT_REFUSED(load_text(shader.dump()), Error, "cube map");
    EXPECT_REFUSED(load_text(R"({"name": "a package"})"), Error, "not a shader that Shadertoy has exported");
}

TEST_F(Dialects, AKeyboardBringsAWarningAndHasNoKeyDown) {
    struct WarnedHost : GlHost {
        void warn(const std::string& line) override { said += line; }
        std::string said;
    } warned;
    write_file(path, "const int KEY_A = 0;\n" + main_image("texelFetch(iChannel0, ivec2(KEY_A, 0), 0)"));
    Renderer keys(make_chain({{path}}), {}, warned);
    EXPECT_THAT(pixels_of(keys.start(corners(), {})()), Each(Rgba{0, 0, 0}));
    EXPECT_THAT(warned.said, testing::HasSubstr("keyboard"));
}

TEST_F(Dialects, TheDateIsRealInALiveRun) {
    load_probe("", "DATE.x - 2000.0, DATE.yz, 255");
    const auto today = [] {
        const std::time_t now = std::time(nullptr);
        const std::tm local = *std::localtime(&now);
        return Rgba{static_cast<std::uint8_t>(local.tm_year - 100),
                    static_cast<std::uint8_t>(local.tm_mon + 1), static_cast<std::uint8_t>(local.tm_mday)};
    };
    const Rgba before = today();
    const Rgba shown = probe(FrameClock().next_live({}, std::nullopt));
    EXPECT_THAT(shown, testing::AnyOf(before, today()));
}

}  // namespace
}  // namespace gobo::test
