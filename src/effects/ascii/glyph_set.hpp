#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host.hpp"
#include "mosaic.hpp"
#include "shape_table.hpp"

namespace gobo {

/// The glyphs that `ascii` can draw: the ramp from least ink to most, then one stroke for each Direction; or
/// the symbols of a mosaic.
struct GlyphSet {
    /// So that a glyph's number fits a byte. There are hardly more levels of luma to choose by.
    static constexpr int max_ramp = 252;

    /// With no `font`, it takes the built-in one and, for what that lacks, installed ones.
    GlyphSet(Host& host, const AsciiSettings& settings);

    /// Whether both settings give the same glyphs.
    static bool serves_both(const AsciiSettings& a, const AsciiSettings& b);

    int ramp_size() const { return static_cast<int>(ink.size()); }

    std::u32string codes;
    std::vector<Mask> masks;
    /// Of each ramp glyph, as the sum of its mask.
    std::vector<int> ink;
    /// Empty unless glyphs are matched by shape.
    ShapeTable shapes;
    std::optional<Mosaic> mosaic;
};

}  // namespace gobo
