#pragma once

#include <string>

#include "isf_document.hpp"

namespace gobo::isf {

/// Makes code that was written for WebGL or another host mean here what it meant there. Every line keeps
/// its number.
///
/// - Variables start at zero, and so does the colour of mainImage.
/// - Its own colour output, or gl_FragData[0], is gl_FragColor.
/// - It may declare a uniform that the host declares too.
/// - It may define the host's names for itself, as without_clashes() lets it define GLSL's.
std::string patch(const std::string& code, const Document& document, bool is_fragment);

}  // namespace gobo::isf
