#include <numeric>

#include "ascii/builtin_font.hpp"
#include "ascii/glyph_set.hpp"
#include "basic_host.hpp"
#include "checks.hpp"
#include "files.hpp"
#include "system.hpp"
#include "text.hpp"

namespace gobo::test {
namespace {

std::string rows_of(const Mask& mask) {
    std::string text;
    for (std::size_t i = 0; i < mask.pixels.size(); ++i) {
        if (i > 0 && i % mask.size.width == 0) text += ' ';
        text += mask.pixels[i] > 127 ? '#' : '.';
    }
    return text;
}

double ink_share(const Mask& mask) {
    return std::accumulate(mask.pixels.begin(), mask.pixels.end(), 0.0) / 255 /
           static_cast<double>(mask.pixels.size());
}

AsciiSettings settings_for(const std::string& ramp, const std::string& font, Size cell) {
    return {.cell = cell.width, .aspect = 1.0 * cell.height / cell.width, .ramp = ramp, .font = font};
}

class Glyphs : public testing::Test {
protected:
    GlyphSet load(const std::string& ramp, const std::string& font = "", Size cell = {8, 8}) {
        return {host, settings_for(ramp, font, cell)};
    }

    BasicHost host;
    TempDir folder;
};

TEST_F(Glyphs, TheBuiltInFontHasEveryAsciiGlyphAndNoTwoAlike) {
    std::set<std::string> shapes;
    for (char32_t code = U' '; code <= U'~'; ++code)
        shapes.insert(rows_of(builtin_glyph(code, {8, 8}).value()));
    EXPECT_EQ(shapes.size(), 95);
}

TEST_F(Glyphs, BlocksAndBrailleAreAsUnicodeNamesThem) {
    EXPECT_EQ(rows_of(builtin_glyph(U'▚', {2, 2}).value()), "#. .#");
    EXPECT_EQ(rows_of(builtin_glyph(U'▛', {2, 2}).value()), "## #.");
    EXPECT_EQ(rows_of(builtin_glyph(U'▂', {1, 4}).value()), ". . . #");
    EXPECT_EQ(rows_of(builtin_glyph(U'▊', {4, 1}).value()), "###.");
    EXPECT_EQ(rows_of(builtin_glyph(U'⢃', {4, 8}).value()), "#... .... #... .... .... .... ..#. ....");
}

TEST_F(Glyphs, KeepTheirShareOfInkAtAnySize) {
    for (int side = 4; side <= 64; ++side)
        EXPECT_NEAR(ink_share(builtin_glyph(U'#', {side, side + 3}).value()), 34 / 64.0, 0.005);
}

TEST_F(Glyphs, ARampIsSortedByInkWithRepeatsAndSelectorsDropped) {
    EXPECT_EQ(load("█. @.\uFE0F").codes, U" .@█|_/\\");
}

TEST_F(Glyphs, WithNoRampShapesComeFromAllOfPrintableAscii) {
    EXPECT_EQ(load("").ramp_size(), 95);
}

TEST_F(Glyphs, AnOutlineFontIsMeasuredAndDrawnUpright) {
    const GlyphSet glyphs = load("Ж.T ", GOBO_TEST_FONT, {16, 16});
    EXPECT_EQ(glyphs.codes, U" .TЖ|_/\\");
    const Mask& tee = glyphs.masks[2];
    EXPECT_GT(tee.at(3, 1), 127);
    EXPECT_LT(tee.at(3, 9), 127);
    EXPECT_GT(tee.at(8, 9), 127);
}

TEST_F(Glyphs, ABitmapFontComesThroughPixelForPixelWithAnyLineEnds) {
    for (const std::string end : {"\n", "\r\n"}) {
        std::string font;
        for (const char* line : {"STARTFONT 2.1",
                                 "FONT tiny",
                                 "SIZE 4 75 75",
                                 "FONTBOUNDINGBOX 4 4 0 -1",
                                 "STARTPROPERTIES 2",
                                 "FONT_ASCENT 3",
                                 "FONT_DESCENT 1",
                                 "ENDPROPERTIES",
                                 "CHARS 1",
                                 "STARTCHAR L",
                                 "ENCODING 76",
                                 "SWIDTH 1000 0",
                                 "DWIDTH 4 0",
                                 "BBX 2 3 1 0",
                                 "BITMAP",
                                 "80",
                                 "80",
                                 "C0",
                                 "ENDCHAR",
                                 "ENDFONT"}) {
            font += line + end;
        }
        write_file(folder / "tiny.bdf", font);
        EXPECT_EQ(rows_of(load("L ", folder / "tiny.bdf", {4, 4}).masks[1]), ".#.. .#.. .##. ....");
    }
}

TEST_F(Glyphs, WhatTheBuiltInFontLacksComesFromAnInstalledOne) {
    struct WithFonts : BasicHost {
        std::optional<FontFile> find_font(char32_t /*glyph*/) override { return FontFile{GOBO_TEST_FONT}; }
    } with_fonts;
    EXPECT_EQ(GlyphSet(with_fonts, settings_for("█Ж.", "", {8, 8})).codes, U".Ж█|_/\\");
    EXPECT_REFUSED(load("Ж"), Error, "no installed font has a glyph for 'Ж' (U+0416)");
}

TEST_F(Glyphs, BadRampsAndFontsAreNamed) {
    std::string long_ramp;
    for (char32_t code = U'⠀'; code <= U'⣿'; ++code) append_utf8(long_ramp, code);
    write_file(folder / "notes.ttf", "not a font");
    write_file(folder / "empty.ttf", "");
    EXPECT_REFUSED(load("\uFE0F"), UsageError, "ramp has no glyphs");
    EXPECT_REFUSED(load("a\x1b"), UsageError, "U+001B");
    EXPECT_REFUSED(load(long_ramp), UsageError, "limit of 252");
    EXPECT_REFUSED(load("ア", GOBO_TEST_FONT), Error, "has no glyph for 'ア'");
    EXPECT_REFUSED(load("a", folder / "notes.ttf"), Error, "notes.ttf' is not a font");
    EXPECT_REFUSED(load("a", folder / "empty.ttf"), Error, "empty.ttf' is not a font");
    EXPECT_REFUSED(load("a", folder / "missing.ttf"), Error, "No such file");
    EXPECT_REFUSED(load("a", device_name()), Error, "not a regular file");
}

}  // namespace
}  // namespace gobo::test
