#pragma once

#include "gobo/halftone.hpp"
#include "host.hpp"

namespace gobo {

/// What palette= stands for.
struct PaletteSource {
    halftone::Palette colors;
    /// Or, how many to take from the picture.
    int automatic = 0;
    /// The colour that stands for the clear entries of a typed list, and is drawn clear.
    std::optional<halftone::Color> paper;

    bool is_set() const { return !colors.empty() || automatic > 0; }
};

/// False for a built-in name, a list of colours and auto:N.
bool is_palette_path(std::string_view text);

PaletteSource load_palette(const std::string& text, Host& host);

}  // namespace gobo
