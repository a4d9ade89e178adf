// What ISF asks of a host, with exact pixels.

#include "shader_rig.hpp"

namespace gobo::test {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using testing::Each;
using testing::ElementsAre;

TEST_F(Shader, EveryWayOfSamplingKeepsThePictureUpright) {
    for (const char* sample :
         {"IMG_THIS_PIXEL(inputImage)", "IMG_THIS_NORM_PIXEL(inputImage)",
          "IMG_PIXEL(inputImage, gl_FragCoord.xy)", "IMG_PIXEL(inputImage, gl_FragCoord.xy, 0.0)",
          "IMG_NORM_PIXEL(inputImage, isf_FragNormCoord, 0.0)",
          "IMG_NORM_PIXEL(inputImage, gl_FragCoord.xy / IMG_SIZE(inputImage))",
          "IMG_PIXEL(inputImage, _inputImage_imgRect.xy + _inputImage_imgRect.zw * vv_FragNormCoord)",
          "texture2D(inputImage, _inputImage_flip ? vec2(0) : gl_FragCoord.xy / _inputImage_imgSize)",
          "texture(inputImage, isf_FragNormCoord)", "textureLod(inputImage, isf_FragNormCoord, 0.0)",
          "texture2DRect(inputImage, gl_FragCoord.xy)",
          "texelFetch(inputImage, ivec2(gl_FragCoord.xy), 0)"}) {
        load(filter, "gl_FragColor = "s + sample + ";");
        EXPECT_THAT(render(), ElementsAre(red, green, blue, white)) << sample;
    }
}

TEST_F(Shader, TheOriginIsTheBottomLeft) {
    load(filter, "gl_FragColor = IMG_PIXEL(inputImage, vec2(0.5));");
    EXPECT_THAT(render(), Each(blue));
    load(filter, "gl_FragColor = textureOffset(inputImage, vec2(0.25), ivec2(0, 1));");
    EXPECT_THAT(render(), Each(red));
    load("",
         "gl_FragColor = vec4(step(0.5, isf_FragNormCoord), floor(gl_FragCoord.y), dFdy(gl_FragCoord.y));");
    EXPECT_THAT(render(), ElementsAre(Rgba{0, 255, 255}, white, Rgba{}, red));
}

TEST_F(Shader, TimeAndDateComeFromTheTimestamps) {
    load_probe("", "TIME, TIMEDELTA * 10.0, FRAMEINDEX, RENDERSIZE.x + RENDERSIZE.y");
    EXPECT_EQ(probe({.pts = 7s, .dt = 1s, .index = 99}), (Rgba{7, 0, 0, 60}));
    EXPECT_EQ(probe({.pts = 9s, .dt = 2s, .index = 100}), (Rgba{9, 20, 1, 60}));
    load_probe("", "DATE - vec4(2000, 0, 0, 0)");
    EXPECT_EQ(probe({.pts = 24h * (366 + 31 + 2) + 200s}), (Rgba{1, 2, 3, 200}));
}

TEST_F(Shader, PassesHaveTheirOwnIndexSizeAndPrecision) {
    load(R"j("INPUTS": [{"NAME": "by", "TYPE": "float", "DEFAULT": 3}],
             "PASSES": [{"TARGET": "a", "FLOAT": 1, "WIDTH": "floor($WIDTH / $by)", "HEIGHT": 7},
                        {"TARGET": "b", "WIDTH": "max($WIDTH * 0.001, 0.2)", "HEIGHT": "pow (2, ceil(1.5))"}, {}])j",
         R"(vec4 fine = IMG_THIS_PIXEL(a);
            if (PASSINDEX == 0) gl_FragColor = vec4(RENDERSIZE, 1e6 + 0.25, -3);
            if (PASSINDEX == 1) gl_FragColor = vec4(9);
            if (PASSINDEX == 2) gl_FragColor = vec4(fine.xy, (fine.z - 1e6) * 4.0 - fine.w,
                                                    IMG_THIS_PIXEL(b).x + 10.0 * IMG_SIZE(b).x + 20.0 * IMG_SIZE(b).y) / 255.0;)");
    EXPECT_EQ(probe(), (Rgba{13, 7, 4, 91}));
    set(*renderer, 0, "by", "8");
    EXPECT_EQ(probe().r, 5);
}

TEST_F(Shader, FeedbackHalvesOneWhiteFrame) {
    for (const char* buffers :
         {R"("PASSES": [{"TARGET": "last", "PERSISTENT": true}])",
          R"("PASSES": [{"TARGET": "last", "persistent": 1, "FLOAT": true}])",
          R"("PERSISTENT_BUFFERS": ["last"], "PASSES": [{"TARGET": "last"}])",
          R"("PERSISTENT_BUFFERS": {"last": {"WIDTH": 1}}, "PASSES": [{"TARGET": "last"}])"}) {
        // 0.502 keeps each level well away from a half, which a GPU may round either way.
        load(filter + ","s + buffers,
             "gl_FragColor = max(IMG_THIS_PIXEL(inputImage), IMG_THIS_PIXEL(last) * 0.502);");
        std::vector<int> levels;
        for (const Rgba input : {Rgba{}, white, Rgba{}, Rgba{}, Rgba{}})
            levels.push_back(render(flat({.size = {4, 4}}, input))[5].g);
        EXPECT_THAT(levels, ElementsAre(0, 255, 128, 64, 32)) << buffers;
    }
}

TEST_F(Shader, OnlyAPersistentBufferOutlivesAFrameAndAChangeOfSize) {
    load(R"("PASSES": [{"TARGET": "kept", "PERSISTENT": true}, {"TARGET": "lost"}, {}])",
         R"(gl_FragColor = vec4(IMG_THIS_PIXEL(kept).r, IMG_THIS_PIXEL(lost).g, 0, 1);
            if (PASSINDEX < 2) gl_FragColor[PASSINDEX] += 10.0 / 255.0;)");
    EXPECT_THAT(render(), Each(Rgba{10, 10, 0}));
    EXPECT_THAT(render(), Each(Rgba{20, 10, 0}));
    EXPECT_EQ(probe(), (Rgba{30, 10, 0}));
}

TEST_F(Shader, TheLastPassIsTheOutputUprightWhateverItsTarget) {
    load(filter + R"(, "PASSES": [{"TARGET": "out1", "FLOAT": true}])"s,
         "gl_FragColor = IMG_THIS_PIXEL(inputImage);");
    EXPECT_THAT(render(), ElementsAre(red, green, blue, white));
}

TEST_F(Shader, ImportsAreFoundBesideTheShader) {
    write_file(folder / "a b.png", "picture");
    for (const char* imported :
         {R"({"mask": {"PATH": "a b.png"}})", R"([{"NAME": "mask", "PATH": "./a b.png"}])"}) {
        load(R"("IMPORTED": )"s + imported, "gl_FragColor = IMG_THIS_PIXEL(mask).bgra;");
        EXPECT_THAT(render(), ElementsAre(blue, green, red, white));
    }
}

TEST_F(Shader, ATransitionBeginsWithTheVideoAndEndsWithAPictureOrNothing) {
    write_file(folder / "end.png", "picture");
    load(R"("INPUTS": [{"NAME": "endImage", "TYPE": "image"}, {"NAME": "startImage", "TYPE": "image"},
                       {"NAME": "progress", "TYPE": "float", "DEFAULT": 0}])",
         "gl_FragColor = mix(IMG_THIS_PIXEL(startImage), IMG_THIS_PIXEL(endImage), progress);");
    const Frame video = flat({.size = {2, 2}}, blue);
    EXPECT_THAT(render(video), Each(blue));
    set(*renderer, 0, "progress", "1");
    EXPECT_THAT(render(video), Each(nothing));
    set(*renderer, 0, "endImage", folder / "end.png");
    EXPECT_THAT(render(video), ElementsAre(red, green, blue, white));
    EXPECT_REFUSED(set(*renderer, 0, "endImage", folder / "gone.png"), Error, "gone.png");
    EXPECT_THAT(render(video), ElementsAre(red, green, blue, white));
}

TEST_F(Shader, AVertexShaderOfEitherVersionMovesCornersAndPassesValuesOn) {
    for (const char* prefix : {"isf", "vv"}) {
        write_file(folder / "look.vs", "varying vec2 turned;\nvoid main() { "s + prefix +
                                           "_vertShaderInit(); turned = 1.0 - " + prefix +
                                           "_FragNormCoord; gl_Position.y = max(gl_Position.y, 0.0); }");
        load_text("/*{"s + filter +
                  "}*/\nvarying vec2 turned;\nvoid main() { gl_FragColor = IMG_NORM_PIXEL(inputImage, "
                  "vec2(turned.x, 1)); }");
        EXPECT_THAT(render(), ElementsAre(green, red, nothing, nothing));
    }
}

TEST_F(Shader, AMeshShowsItsNearestTriangleOverItsBackground) {
    write_file(folder / "look.vs", R"(flat out int which;
        void main() {
            which = gl_VertexID / 3;
            gl_Position = vec4(vec2[](vec2(0, -9), vec2(0, 9), vec2(9, 0))[gl_VertexID % 3], which == 1 ? -0.5 : 0.5, 1);
        })");
    load_text(R"(/*{"INPUTS": [{"NAME": "behind", "TYPE": "color", "DEFAULT": [1, 1, 1, 1]}],
                    "PASSES": [{"GOBO_TRIANGLES": "1 + 2", "GOBO_BACKGROUND": "behind"}]}*/
                 flat in int which;
                 void main() { gl_FragColor = vec4(equal(ivec4(which), ivec4(0, 1, 2, which))); })");
    EXPECT_THAT(render(), ElementsAre(white, green, white, green));
}

TEST_F(Shader, OldAndNewGlslBothCompile) {
    for (const char* body :
         {"vec4 sample = vec4(1), texture = texture2D(inputImage, vec2(0)); gl_FragColor = sample + texture;",
          "uint one = 1; gl_FragColor = vec4(one + bitCount(0));"}) {
        load(filter, body);
        EXPECT_THAT(render(), Each(white)) << body;
    }
    load_text(
        "/*{}*/\n#version 100\n#extension GL_OES_standard_derivatives:require\nprecision mediump float;\n"
        "void main() { if (gl_FragCoord.x > 1.0) discard; gl_FragColor.ga = vec2(1); }");
    EXPECT_THAT(render(), ElementsAre(green, nothing, green, nothing));
}

TEST_F(Shader, CodeMeansWhatItDidInWebGl) {
    for (const char* text :
         {"void mainImage(out vec4 O, vec2 U) { O += .4; }",
          "void mainImage(out vec4 O, vec2 U) { for (float i; i++ < 4.;) O += .1; }",
          "struct S { float a, b; }; float g; float f(float);\nfloat f(float x) { return x + g; }\n#define Z "
          "float z; z\n"
          "void mainImage(out vec4 O, vec2 U) { highp vec3 a = max(vec3(0), U.x * 0.), c, d[2]; struct { int "
          "n; } s; c += f(.4); O.rgb = a + c; }",
          "/* {Title} by me */ uniform vec3 iResolution; uniform float iChannelTime[4]; const float TIME = "
          ".4;\n"
          "#define DATE TIME\nvoid mainImage(out vec4 O, vec2 U) { O = vec4(DATE); }",
          "/**{}**/ layout(location = 0) out vec4 color; void main() { color = vec4(.4, .4, .4, 1); }",
          "/*{}*/ uniform float TIME; void main() { vec4 sum; sum.rgb += .4; sum.a += 1.; gl_FragData[0] = "
          "sum; }"}) {
        load_text(text);
        EXPECT_THAT(render(), Each(Rgba{102, 102, 102})) << text;
    }
}

TEST_F(Shader, TheClockDoesNotJumpWhenItsSpeedChanges) {
    load_probe(R"({"NAME": "speed", "TYPE": "float", "DEFAULT": 2})", "GOBO_CLOCK");
    EXPECT_EQ(probe({.pts = 10s}).r, 20);
    set(*renderer, 0, "speed", "0");
    EXPECT_EQ(probe({.pts = 11s}).r, 20);
    renderer->load(make_chain({{path, {{"speed", "5"}, {"blend", "replace"}}}}));
    EXPECT_EQ(probe({.pts = 13s}).r, 30);
}

TEST_F(Shader, APowerOfANegativeNumberIsANumber) {
    load_probe(R"({"NAME": "x", "TYPE": "float", "DEFAULT": -2})",
               "40.0 + pow(x, 5.0), pow(vec2(x), vec2(6, 0.5)), pow(-x, 3.0)");
    EXPECT_EQ(probe(), (Rgba{8, 64, 1, 8}));
    load_text("/*{}*/ const float one = pow(1.0, 2.0); void main() { gl_FragColor = vec4(one); }");
    EXPECT_EQ(probe(), white);
}

TEST_F(Shader, AShadertoyFileHasTheVideoOnItsFirstChannelAndIsOpaque) {
    load_text(
        "/* A licence. */\nvoid mainImage(out vec4 c, in vec2 p) { c = vec4(texture(iChannel0, p / "
        "iResolution.xy).rgb, 0); }");
    EXPECT_THAT(render(), ElementsAre(red, green, blue, white));

    write_file(folder / "tile.png", "picture");
    load_text("void mainImage(out vec4 c, vec2 p) { c = texture(iChannel1, vec2(3.25, 2.25)); }",
              {{"iChannel1", folder / "tile.png"}});
    EXPECT_THAT(render(), Each(blue));

    load_text(
        "#define T (iTime + float(iFrame))\nvoid mainImage(out vec4 c, vec2 p) {"
        " c.rgb = vec3(T + iChannelResolution[0].x, iMouse.y, iMouse.z + 100.0) / 255.0; }");
    EXPECT_EQ(probe({.pts = 5s, .pointer = Pointer{0.25, 0.25, true}}), (Rgba{45, 15, 110}));
    EXPECT_EQ(probe({.pts = 5s, .pointer = Pointer{0.5, 0.5, false}}), (Rgba{46, 15, 90}));
}

TEST_F(Shader, AFileRendersAlikeHoweverItWasSaved) {
    const std::string text =
        "// Caf\xe9\n\n/* A licence */ /*\n{ // a note\n\"inputs\": [{\"name\": \"a\", \"type\": \"Float\", "
        "\"default\": \"1\"}]\n}\n*/\n"
        "#define A a // one\nvoid main() {\xc2\xa0gl_FragColor = vec4(A); }";
    for (const std::string end : {"\n", "\r\n", "\r"}) {
        std::string saved = end == "\n" ? "" : "\xef\xbb\xbf";
        for (const char letter : text) saved += letter == '\n' ? end : std::string(1, letter);
        load_text(saved);
        EXPECT_THAT(render(), Each(white));
    }
}

TEST_F(Shader, NoColourIsLeftUnderClearPixelsButABufferKeepsIt) {
    load(filter, "gl_FragColor = vec4(IMG_THIS_PIXEL(inputImage).rgb, step(1.0, gl_FragCoord.x));");
    EXPECT_EQ(render(), (Pixels{nothing, green, nothing, white}));
    load(R"("PASSES": [{"TARGET": "kept", "PERSISTENT": true}])",
         "gl_FragColor = vec4(IMG_THIS_PIXEL(kept).r + 0.2, 0.0, 0.0, float(FRAMEINDEX));");
    EXPECT_EQ(probe(), nothing);
    EXPECT_EQ(probe(), (Rgba{102, 0, 0}));
}

TEST_F(Shader, EveryFormOfLoopKeepsItsMeaningUnderTheLimit) {
    load("", R"(ivec4 n = ivec4(0);
        if (TIME < 1.0) for (int i = 9; i > (0); i--) if (i > 2) n.r++; else n.g++;
        else n.r = 99;
        do n.b++; while (n.b < 3 || n.b == 3);
        while (n.b < 9) { n.b++; if (n.b < 7) continue; break; }
        for (; n.a < 255; n.a += 5);
        gl_FragColor = vec4(n) / 255.0;)");
    EXPECT_EQ(probe(), (Rgba{7, 2, 7}));
}

TEST_F(Shader, AReloadClampsValuesAndIsRefusedIfOneHasNoPlace) {
    const auto reloaded = [&](const std::string& input) {
        load_probe(R"({"NAME": "block", "TYPE": "float", "DEFAULT": 1, "MIN": 1, "MAX": 99})", "block",
                   {{"block", "60"}});
        write_file(path, R"(/*{"INPUTS": [{)" + input + "}]}*/ void main() {}");
        renderer->apply(edit::Reload{find_effect(path)});
        return params_of(renderer->chain()[0])["block"];
    };
    EXPECT_EQ(reloaded(R"("NAME": "block", "TYPE": "float", "DEFAULT": 1, "MIN": 1, "MAX": 50)"), "50");
    EXPECT_EQ(reloaded(R"("NAME": "block", "TYPE": "long", "DEFAULT": 70, "MIN": 64, "MAX": 80)"), "64");
    for (const char* input : {R"("NAME": "size", "TYPE": "float")", R"("NAME": "block", "TYPE": "color")"}) {
        EXPECT_REFUSED(reloaded(input), Error, "block=60 cannot be carried over");
        EXPECT_EQ(probe().r, 60);
    }
}

}  // namespace
}  // namespace gobo::test
