#pragma once

#include "pictures.hpp"

namespace gobo::pictures {

bool is_avif(ByteView head);
bool is_heif(ByteView head);

std::unique_ptr<Reader> open_avif(Bytes file);
std::unique_ptr<Reader> open_heif(Bytes file);
std::unique_ptr<Reader> open_tiff(Bytes file);
std::unique_ptr<Reader> open_webp(Bytes file);

bool png_declares_alpha(const std::string& path);
bool tiff_declares_alpha(const std::string& path);

}  // namespace gobo::pictures
