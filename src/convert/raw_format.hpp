#pragma once

#include <array>
#include <string_view>

#include "frame.hpp"

namespace gobo {

/// How a device lays a picture out in one buffer, cheapest to read first. The RGB names give the order of
/// the bytes.
enum class Packing { i420, yv12, nv12, nv21, yuyv, uyvy, rgba, rgbx, bgra, bgrx, rgb, bgr, grey, mjpeg };

constexpr std::string_view packing_name(Packing packing) {
    constexpr std::array names{"i420", "yv12", "nv12", "nv21", "yuyv", "uyvy", "rgba",
                               "rgbx", "bgra", "bgrx", "rgb",  "bgr",  "grey", "mjpeg"};
    return names.at(static_cast<int>(packing));
}

struct RawFormat {
    Packing packing = Packing::i420;
    Size size;
    /// Bytes in a row of the first plane, which the others follow in proportion; 0 for no padding.
    int stride = 0;
    ColorTags tags{.matrix = Matrix::bt601, .range = Range::limited};

    bool operator==(const RawFormat&) const = default;
};

}  // namespace gobo
