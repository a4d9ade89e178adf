#include "color_space.hpp"

#include <cmath>
#include <numbers>

#include "tone.hpp"

namespace gobo::halftone {
namespace {

using Triple = std::array<double, 3>;

/// Rec. 709 luma, and its two colour differences.
Triple yuv(double r, double g, double b) {
    const double luma = 0.2126 * r + 0.7152 * g + 0.0722 * b;
    return {luma, (b - luma) / 1.8556, (r - luma) / 1.5748};
}

/// The cone: hue is an angle, and matters less the greyer or darker the colour is.
Triple hsv(double r, double g, double b) {
    const double value = std::max({r, g, b});
    const double chroma = value - std::min({r, g, b});
    if (chroma == 0) return {value, 0, 0};
    double sixths = 4 + (r - g) / chroma;
    if (value == r) sixths = (g - b) / chroma;
    if (value == g) sixths = 2 + (b - r) / chroma;
    const double hue = sixths * std::numbers::pi / 3;
    return {value, chroma * std::cos(hue), chroma * std::sin(hue)};
}

/// Björn Ottosson, "A perceptual color space for image processing" (2020).
Triple oklab(Color color) {
    static const std::array<double, 256> light = [] {
        std::array<double, 256> table{};
        for (int code = 0; code < 256; ++code) table[code] = to_linear(code / 255.0);
        return table;
    }();
    const double r = light[color.r];
    const double g = light[color.g];
    const double b = light[color.b];
    const double l = std::cbrt(0.4122214708 * r + 0.5363325363 * g + 0.0514459929 * b);
    const double m = std::cbrt(0.2119034982 * r + 0.6806995451 * g + 0.1073969566 * b);
    const double s = std::cbrt(0.0883024619 * r + 0.2817188376 * g + 0.6299787005 * b);
    return {0.2104542553 * l + 0.7936177850 * m - 0.0040720468 * s,
            1.9779984951 * l - 2.4285922050 * m + 0.4505937099 * s,
            0.0259040371 * l + 0.7827717662 * m - 0.8086757660 * s};
}

}  // namespace

ColorPoint color_point(Color color, Space space) {
    if (space == Space::rgb) return {Signal(color.r * unit), Signal(color.g * unit), Signal(color.b * unit)};
    const Triple at = space == Space::oklab ? oklab(color)
                                            : (space == Space::yuv ? yuv : hsv)(
                                                  color.r / 255.0, color.g / 255.0, color.b / 255.0);
    ColorPoint point{};
    for (int axis = 0; axis < 3; ++axis)
        point[axis] = static_cast<Signal>(std::lround(at[axis] * place_span));
    return point;
}

}  // namespace gobo::halftone
