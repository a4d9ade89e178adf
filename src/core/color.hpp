#pragma once

#include <array>
#include <cstdint>

namespace gobo {

/// An encoded (not linear) colour with straight alpha.
struct Rgba {
    std::uint8_t r = 0;
    std::uint8_t g = 0;
    std::uint8_t b = 0;
    std::uint8_t a = 255;

    bool operator==(const Rgba&) const = default;
};

enum class Matrix { bt601, bt709, bt2020 };
enum class Range { limited, full };

/// What the numbers in a frame mean. RGB frames are always full range, and ignore the matrix.
struct ColorTags {
    Matrix matrix = Matrix::bt709;
    Range range = Range::full;
    /// ITU-T H.273 codes (1 is BT.709). Effects carry these two through untouched.
    std::uint8_t primaries = 1;
    std::uint8_t transfer = 1;

    bool operator==(const ColorTags&) const = default;
};

/// The luma codes of black and white.
struct LumaLevels {
    int black;
    int white;

    int span() const { return white - black; }
};

constexpr LumaLevels luma_levels(Range range) {
    return range == Range::full ? LumaLevels{0, 255} : LumaLevels{16, 235};
}

/// Rec. 709 luma weights in 1/256, for encoded RGB.
inline constexpr std::array<int, 3> luma_weights{54, 183, 19};

constexpr int luma_of(int r, int g, int b) {
    return (luma_weights[0] * r + luma_weights[1] * g + luma_weights[2] * b + 128) >> 8;
}

/// A colour as a frame stores it: Y, Cb, Cr and alpha, or R, G, B and alpha.
using Channels = std::array<std::uint8_t, 4>;

Channels to_yuv(Rgba color, const ColorTags& tags);

/// The rows give R, G and B, from 0 to 255, from Y less its black level and Cb and Cr less 128.
using ColorMatrix = std::array<std::array<double, 3>, 3>;
ColorMatrix rgb_from_yuv(const ColorTags& tags);
/// Its inverse.
ColorMatrix yuv_from_rgb(const ColorTags& tags);

/// The same with the offsets included: each row holds three weights for stored values, and a constant.
using ColorTransform = std::array<std::array<double, 4>, 3>;
ColorTransform decoding(const ColorTags& tags);
ColorTransform encoding(const ColorTags& tags);

/// Turns Y, Cb, Cr into RGB in fixed point, for a few thousand colours a frame.
class YuvDecoder {
public:
    explicit YuvDecoder(const ColorTags& tags);
    Rgba operator()(Channels yuv) const;

private:
    int black_;
    int y_gain_;
    int r_from_cr_;
    int g_from_cb_;
    int g_from_cr_;
    int b_from_cb_;
};

}  // namespace gobo
