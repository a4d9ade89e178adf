#pragma once

#include <string>

#include "page.hpp"

namespace gobo::text {

/// As the text of an HTML or XML element.
void append_escaped(std::string& out, char32_t glyph);

/// Makes `out` a standalone web page. The page's colours must not be indexed.
void encode_html(const Page& page, std::string& out);

}  // namespace gobo::text
