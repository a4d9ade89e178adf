#pragma once

#include <span>

#include "host.hpp"

namespace gobo {

using ByteView = std::span<const std::uint8_t>;

/// What a picture file says about its pixels.
struct PictureMetadata {
    /// ICC; empty if it has none.
    Bytes profile;
    /// EXIF's code, from 1 to 8.
    int orientation = 1;
    /// Rows to the inch.
    std::optional<double> dpi;
    /// A pixel's width over its height, where the file gives both densities in real units.
    std::optional<double> pixel_aspect;
    bool is_cmyk = false;
};

/// Of a PNG or JPEG file, as far as it can be read. Any other file has none.
PictureMetadata read_metadata(ByteView file);

/// Takes the orientation and the DPI from an EXIF block, with or without its leading "Exif".
void read_exif(ByteView block, PictureMetadata& metadata);

}  // namespace gobo
