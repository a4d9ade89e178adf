#pragma once

#include <string>

#include "page.hpp"

namespace gobo::text {

/// Makes `out` a standalone web page. The page's colours must not be indexed.
void encode_html(const Page& page, std::string& out);

}  // namespace gobo::text
