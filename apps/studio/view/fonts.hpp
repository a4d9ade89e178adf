#pragma once

#include <imgui.h>

#include <string>
#include <string_view>

namespace gobo::studio {

enum class Face { text, small, bold, title };

ImFont* font(Face face);

/// Between frames: builds the atlas if the scale has changed, or text has needed glyphs that it lacks. Says
/// whether it has.
bool refresh_fonts(float scale);

/// Users' text as one safe line. Its glyphs are fetched from the installed fonts, for the next frame on.
std::string shown(std::string_view text);

}  // namespace gobo::studio
