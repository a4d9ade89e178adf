#include <gmock/gmock.h>

#include "builtin_effects.hpp"
#include "isf_glsl.hpp"
#include "process.hpp"

namespace gobo::test {
namespace {

TEST(Web, EveryPassOfEveryLookCompilesAndLinksAsGlslEs) {
    const TempDir folder;
    ASSERT_THAT(builtin_looks(), testing::SizeIs(testing::Ge(13)));
    for (const ShaderText& text : builtin_looks()) {
        const isf::Document document = isf::read_document(text);
        for (std::size_t pass = 0; pass < document.passes.size(); ++pass) {
            const isf::Glsl glsl = isf::translate(document, pass, "300 es", false);
            write_file(folder / "a.vert", glsl.vertex);
            write_file(folder / "a.frag", glsl.fragment);
            const Outcome outcome = run({"glslangValidator", "-l", folder / "a.vert", folder / "a.frag"});
            EXPECT_EQ(outcome.status, 0) << text.path << "\n" << outcome.out;
        }
    }
}

TEST(Web, WhatOnlyDesktopGlslTakesIsRewrittenAndKeepsItsLines) {
    const TempDir folder;
    const auto verdict = [&](const std::string& last) {
        const isf::Document document =
            isf::read_document({"a.fs", R"(/*{"INPUTS": [{"NAME": "size", "TYPE": "float"}]}*/
            #ifndef GL_ES
            float distance(vec2 a, vec2 b) { return length(a - b); }
            float unused = size;
            #endif
            highp vec2 middle = RENDERSIZE * vec2(0.5, size), corner,
                far = middle * 2.0;
            void main() {
                if (size >= 1 && distance(far, corner) > 0.0) )" +
                                            last + "; }"});
        write_file(folder / "a.frag", isf::translate(document, 0, "300 es", false).fragment);
        return run({"glslangValidator", folder / "a.frag"});
    };
    EXPECT_EQ(verdict("discard").status, 0) << verdict("discard").out;
    EXPECT_THAT(verdict("nonsense").out, testing::HasSubstr("0:9: 'nonsense'"));
}

TEST(Desktop, NoPrecisionIsStatedForASampler) {
    const TempDir folder;
    const isf::Document document =
        isf::read_document({"a.fs", "/*{}*/ precision lowp sampler2D; void main() {}"});
    write_file(folder / "a.frag", isf::translate(document, 0, "330", false).fragment);
    EXPECT_THAT(output_of({"glslangValidator", "-E", folder / "a.frag"}),
                testing::AllOf(testing::HasSubstr("isf_sample"),
                               testing::Not(testing::ContainsRegex("precision [a-z]+ u?sampler"))));
}

}  // namespace
}  // namespace gobo::test
