#include "plain.hpp"

#include <algorithm>

#include "text.hpp"

namespace gobo::text {
namespace {

bool is_braille(char32_t glyph) {
    return glyph >= U'⠀' && glyph <= U'⣿';
}

/// Unicode has few blocks that begin at the top or the right, so for those it is the nearest.
char32_t negative_of(char32_t glyph) {
    constexpr char32_t first_sextant = U'\U0001FB00';
    constexpr char32_t last_sextant = U'\U0001FB3B';
    constexpr std::u32string_view blocks = U"▀▁▂▃▄▅▆▇▉▊▋▌▍▎▏▖▗▘▝▚";
    constexpr std::u32string_view others = U"▄██▀▀▀▔▔▕▕▐▐▐██▜▛▟▙▞";
    if (is_braille(glyph)) return glyph ^ 0xff;
    if (glyph >= first_sextant) return first_sextant + (last_sextant - glyph);
    return others.at(blocks.find(glyph));
}

char32_t light_parts(Tile tile, char32_t solid) {
    const auto is_light = [](Color color) {
        const Rgba rgb = to_rgba(color);
        return color != own_color && luma_of(rgb.r, rgb.g, rgb.b) >= 128;
    };
    const bool paper = is_light(tile.paper);
    if (tile.glyph == U' ' || is_light(tile.ink) == paper) return paper ? solid : U' ';
    return paper ? negative_of(tile.glyph) : tile.glyph;
}

}  // namespace

void encode_plain(const Page& page, std::string& out) {
    out.clear();
    const char32_t solid = std::ranges::any_of(page.tiles, is_braille, &Tile::glyph) ? U'⣿' : U'█';
    for (int y = 0; y < page.size.height; ++y) {
        for (int x = 0; x < page.size.width; ++x) {
            const Tile tile = page.row(y)[x];
            append_utf8(out, page.half_blocks || page.is_mosaic ? light_parts(tile, solid) : tile.glyph);
            if (needs_padding(tile.glyph, page.span)) out += ' ';
        }
        out += '\n';
    }
}

}  // namespace gobo::text
