#pragma once

#include "gobo/halftone.hpp"

namespace gobo::halftone {

/// A GIMP, JASC, Paint.NET or hex palette. `alpha_first` says how to read a colour of eight digits, unless
/// the text says that it is Paint.NET's.
Palette parse_text_palette(std::string_view text, bool alpha_first);

}  // namespace gobo::halftone
