#pragma once

#include "gobo/halftone.hpp"

namespace gobo::halftone {

/// A GIMP, JASC, Paint.NET or hex palette. `alpha_first` says how to read a colour of eight digits, unless
/// the text says that it is Paint.NET's.
Palette parse_text_palette(std::string_view text, bool alpha_first);

/// Adobe's .ase and .aco.
Palette parse_swatch_exchange(std::span<const std::uint8_t> bytes);
Palette parse_photoshop_swatches(std::span<const std::uint8_t> bytes);

}  // namespace gobo::halftone
