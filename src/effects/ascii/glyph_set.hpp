#pragma once

#include <string>
#include <vector>

#include "host.hpp"
#include "mask.hpp"

namespace gobo {

/// The glyphs that `ascii` can draw: the ramp from least ink to most, then one stroke for each Direction.
struct GlyphSet {
    /// So that a glyph's number fits a byte. There are hardly more levels of luma to choose by.
    static constexpr int max_ramp = 252;

    /// `font` names a file, or is empty for the built-in font and, for what that lacks, installed ones.
    GlyphSet(Host& host, const std::string& ramp, const std::string& font, Size cell);

    int ramp_size() const { return static_cast<int>(ink.size()); }

    std::u32string codes;
    std::vector<Mask> masks;
    /// Of each ramp glyph, as the sum of its mask.
    std::vector<int> ink;
};

}  // namespace gobo
