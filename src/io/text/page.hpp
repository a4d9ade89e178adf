#pragma once

#include <cstdint>
#include <vector>

#include "frame.hpp"

namespace gobo::text {

/// 0xRRGGBB, or `indexed_bit` plus a place in the palette of 256, or `own_color`.
using Color = std::uint32_t;
inline constexpr Color indexed_bit = 1U << 24;
/// Whatever the terminal or web page uses when it is told nothing.
inline constexpr Color own_color = 1U << 25;

constexpr Rgba to_rgba(Color color) {
    return {static_cast<std::uint8_t>(color >> 16), static_cast<std::uint8_t>(color >> 8),
            static_cast<std::uint8_t>(color)};
}

inline constexpr char32_t upper_half = U'\u2580';
inline constexpr char32_t lower_half = U'\u2584';

/// A glyph that is safe to print, in its final colours. A space always has `own_color` for ink, so
/// that two which look the same are equal.
struct Tile {
    char32_t glyph = U' ';
    Color ink = own_color;
    Color paper = own_color;

    bool operator==(const Tile&) const = default;
};

/// A picture as text, which every output of this folder encodes in its own way.
struct Page {
    /// Columns and rows of tiles.
    Size size;
    /// Terminal columns that every tile takes: 1 or 2.
    int span = 1;
    /// The shape of a tile in the picture that it was made from.
    Size cell;
    /// The paper of the page as a whole.
    Color background = own_color;
    /// Whether the tiles are pairs of pixels and not characters.
    bool half_blocks = false;
    std::vector<Tile> tiles;
    /// As in CellGrid.
    bool is_mosaic = false;

    const Tile* row(int y) const { return tiles.data() + y * size.width; }
};

/// Terminal columns: 0 for a glyph that cannot stand alone in a cell, else 1 or 2.
int glyph_width(char32_t glyph);

/// Whether a space must follow the glyph to fill its tile.
inline bool needs_padding(char32_t glyph, int span) {
    return span == 2 && glyph_width(glyph) == 1;
}

}  // namespace gobo::text
