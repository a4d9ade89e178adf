#pragma once

#include "host.hpp"

namespace gobo {

/// As Host::decode_picture() promises, without FFmpeg.
Frame decode_png_or_jpeg(const Bytes& bytes, PictureUse use = PictureUse::color);

}  // namespace gobo
