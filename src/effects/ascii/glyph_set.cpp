#include "glyph_set.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "builtin_font.hpp"
#include "fail.hpp"
#include "font_face.hpp"
#include "text.hpp"

namespace gobo {
namespace {

constexpr std::u32string_view strokes = U"|_/\\";

std::string name_of(char32_t code) {
    std::string text;
    append_utf8(text, code);
    return fmt::format("'{}' (U+{:04X})", text, static_cast<std::uint32_t>(code));
}

std::u32string distinct_glyphs(const std::string& ramp) {
    std::u32string codes;
    const std::u32string typed = decode_utf8(ramp).value();
    for (const char32_t code : typed) {
        if (is_control(code)) fail<UsageError>("ramp holds the control code {}; remove it", name_of(code));
        // Emoji pickers add these invisible selectors to symbols such as ♥.
        const bool selector = code == U'\ufe0e' || code == U'\ufe0f';
        if (!selector && codes.find(code) == std::u32string::npos) codes += code;
        if (codes.size() > GlyphSet::max_ramp)
            fail<UsageError>("ramp is past the limit of {} glyphs", GlyphSet::max_ramp);
    }
    if (codes.empty()) fail<UsageError>("ramp has no glyphs; give some, such as ramp=' .:+#@'");
    return codes;
}

class Fonts {
public:
    Fonts(Host& host, std::string chosen, Size cell) : host_(host), chosen_(std::move(chosen)), cell_(cell) {}

    bool lacks(char32_t code) {
        return !chosen_.empty() && code != U' ' && !face({chosen_}).glyph(code, cell_);
    }

    Mask draw(char32_t code) {
        if (!chosen_.empty()) {
            if (auto mask = face({chosen_}).glyph(code, cell_)) return *mask;
            // A font of symbols need not have a space.
            if (code != U' ') {
                fail("the font '{}' has no glyph for {}; change the ramp or the font", chosen_,
                     name_of(code));
            }
        }
        if (auto mask = builtin_glyph(code, cell_)) return *mask;
        if (const auto file = host_.find_font(code)) {
            if (auto mask = face(*file).glyph(code, cell_)) return *mask;
        }
        fail("no installed font has a glyph for {}; name one that has, with font=FILE", name_of(code));
    }

private:
    const FontFace& face(const FontFile& file) {
        return faces_.try_emplace({file.path, file.face}, host_, file).first->second;
    }

    Host& host_;
    std::string chosen_;
    Size cell_;
    std::map<std::pair<std::string, int>, FontFace> faces_;
};

std::u32string default_ramp(AsciiSettings::Match match, Fonts& fonts) {
    constexpr std::u32string_view by_tone = U" .:=+coSO#@";
    if (match == AsciiSettings::Match::tone) return std::u32string(by_tone);
    std::u32string codes;
    for (char32_t code = U' '; code <= U'~'; ++code) {
        if (!fonts.lacks(code)) codes += code;
    }
    // A font with hardly any is refused by the name of one that it lacks.
    return codes.size() < by_tone.size() ? std::u32string(by_tone) : codes;
}

}  // namespace

bool GlyphSet::serves_both(const AsciiSettings& a, const AsciiSettings& b) {
    return a.is_mosaic() == b.is_mosaic() && a.charset == b.charset && a.match == b.match &&
           a.ramp == b.ramp && a.font == b.font && a.cell_size() == b.cell_size();
}

GlyphSet::GlyphSet(Host& host, const AsciiSettings& settings) {
    const Size cell = settings.cell_size();
    if (settings.is_mosaic()) {
        for (const Mosaic::Symbol& symbol : mosaic.emplace(settings.charset, cell).symbols) {
            codes += symbol.code;
            masks.push_back(mosaic->mask_of(symbol));
        }
        return;
    }
    Fonts fonts(host, settings.font, cell);
    const std::u32string ramp =
        settings.ramp.empty() ? default_ramp(settings.match, fonts) : distinct_glyphs(settings.ramp);
    // Glyphs of equal ink keep the order in which they were typed.
    std::multimap<int, std::pair<char32_t, Mask>> by_ink;
    for (const char32_t code : ramp) {
        Mask mask = fonts.draw(code);
        const int sum = std::accumulate(mask.pixels.begin(), mask.pixels.end(), 0);
        by_ink.emplace(sum, std::pair(code, std::move(mask)));
    }
    for (auto& [sum, glyph] : by_ink) {
        ink.push_back(sum);
        codes += glyph.first;
        masks.push_back(std::move(glyph.second));
    }
    if (settings.match == AsciiSettings::Match::shape) shapes = ShapeTable(masks);
    // A font's own strokes would not reach those of the next cell.
    for (const char32_t code : strokes) {
        codes += code;
        masks.push_back(builtin_glyph(code, cell).value());
    }
}

}  // namespace gobo
