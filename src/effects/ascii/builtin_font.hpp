#pragma once

#include <optional>

#include "mask.hpp"

namespace gobo {

/// A glyph of Gobo's own font, which has ASCII, a few dots, the block elements and braille. It is drawn on
/// a grid of 8 by 8 with stems two pixels wide, so that colour survives 4:2:0 video. The four strokes are
/// drawn for the cell itself, and join those of the next cell.
std::optional<Mask> builtin_glyph(char32_t glyph, Size cell);

}  // namespace gobo
