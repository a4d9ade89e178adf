#pragma once

#include <string>

#include "page.hpp"

namespace gobo::text {

/// Text with no colour. Half blocks and a mosaic's symbols have ink where the picture is light.
void encode_plain(const Page& page, std::string& out);

}  // namespace gobo::text
