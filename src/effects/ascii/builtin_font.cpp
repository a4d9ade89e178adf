#include "builtin_font.hpp"

#include <array>
#include <cmath>

#include "pixel_font_txt.hpp"
#include "text.hpp"

namespace gobo {
namespace {

constexpr int side = 8;

template <class Ink>
Mask drawn(Size size, Ink ink) {
    Mask mask(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            mask.at(x, y) = static_cast<std::uint8_t>(std::lround(255 * std::clamp<double>(ink(x, y), 0, 1)));
        }
    }
    return mask;
}

/// The sheet is bands of nine lines: the glyphs' names, then their rows, in columns nine wide.
std::optional<Mask> from_sheet(char32_t glyph) {
    static const std::vector<std::u32string> lines = [] {
        std::vector<std::u32string> split(1);
        const std::u32string sheet = decode_utf8(embedded::pixel_font_txt).value();
        for (const char32_t code : sheet)
            code == U'\n' ? void(split.emplace_back()) : split.back().push_back(code);
        return split;
    }();
    for (std::size_t band = 0; band + side < lines.size(); band += side + 1) {
        const std::size_t left = lines[band].find(glyph);
        if (left == std::u32string::npos) continue;
        return drawn({side, side}, [&](int x, int y) { return lines[band + 1 + y][left + x] == U'#'; });
    }
    return std::nullopt;
}

bool block_covers(char32_t glyph, int x, int y) {
    if (glyph == U'▀') return y < 4;
    if (glyph <= U'█') return side - y <= static_cast<int>(glyph - U'▀');
    if (glyph <= U'▏') return x <= static_cast<int>(U'▏' - glyph);
    if (glyph == U'▐') return x >= 4;
    if (glyph == U'▔') return y == 0;
    if (glyph == U'▕') return x == side - 1;
    // From ▖ to ▟, a bit for each quarter: top left, top right, bottom left, bottom right.
    constexpr std::array quarters{4, 8, 1, 13, 9, 7, 11, 2, 6, 14};
    return (quarters.at(glyph - U'▖') >> (x / 4 + y / 4 * 2) & 1) != 0;
}

bool braille_covers(char32_t glyph, int x, int y) {
    const int bit = y / 2 == 3 ? 6 + x / 4 : y / 2 + x / 4 * 3;
    return x % 4 < 2 && y % 2 == 0 && (glyph >> bit & 1) != 0;
}

std::optional<Mask> on_grid(char32_t glyph) {
    if (glyph == U' ' || glyph == U'\u00a0' || glyph == U'\u3000') return Mask({side, side});
    if (auto mask = from_sheet(glyph)) return mask;
    if (glyph >= U'▀' && glyph <= U'▟')
        return drawn({side, side}, [&](int x, int y) { return block_covers(glyph, x, y); });
    if (glyph >= U'⠀' && glyph <= U'⣿')
        return drawn({side, side}, [&](int x, int y) { return braille_covers(glyph, x, y); });
    return std::nullopt;
}

std::optional<Mask> stroke(char32_t glyph, Size cell) {
    const int weight = std::max(1, (cell.width + 3) / 5);
    // Starting on an even pixel, the stroke fills whole samples of shared chroma.
    const int left = (cell.width - weight + 1) / 4 * 2;
    const auto diagonal = [&](int x, int y) {
        const double across =
            ((x + 0.5) * cell.height - (y + 0.5) * cell.width) / std::hypot(cell.width, cell.height);
        return 0.45 * weight + 0.5 - std::abs(across);
    };
    switch (glyph) {
        case U'|': return drawn(cell, [&](int x, int) { return x >= left && x < left + weight; });
        case U'_': return drawn(cell, [&](int, int y) { return y >= cell.height - weight; });
        case U'\\': return drawn(cell, diagonal);
        case U'/': return drawn(cell, [&](int x, int y) { return diagonal(cell.width - 1 - x, y); });
        default: return std::nullopt;
    }
}

}  // namespace

std::optional<Mask> builtin_glyph(char32_t glyph, Size cell) {
    if (const auto mask = on_grid(glyph)) return mask->resized(cell);
    return stroke(glyph, cell);
}

}  // namespace gobo
