#include "rgb_rows.hpp"

#include <algorithm>
#include <cmath>

#include "byte_plane.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rgb_rows.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

// The loops are written to be vectorised in 16-bit lanes, which GCC gives up on once they are inlined.
// A weight has 13 fraction bits, and a sum has 5.
using Lane = std::int16_t;

/// One output channel. `middle` is its value where all three inputs are 128, and holds the rounding.
struct Weights {
    explicit Weights(const std::array<double, 4>& row)
        : first(fixed(row[0], 13)),
          second(fixed(row[1], 13)),
          third(fixed(row[2], 13)),
          middle(fixed(128 * (row[0] + row[1] + row[2]) + row[3] + 0.53, 5)) {}

    static Lane fixed(double value, int bits) {
        return static_cast<Lane>(std::lround(std::ldexp(value, bits)));
    }

    /// The inputs are less 128, with 8 fraction bits.
    std::uint8_t operator()(Lane a, Lane b, Lane c) const {
        const auto times = [](Lane sample, Lane weight)
                               HWY_ATTR { return static_cast<Lane>((sample * weight) >> 16); };
        const auto sum = static_cast<Lane>(middle + times(a, first) + times(b, second) + times(c, third));
        return static_cast<std::uint8_t>(std::clamp<Lane>(static_cast<Lane>(sum >> 5), 0, 255));
    }

    Lane first;
    Lane second;
    Lane third;
    Lane middle;
};

constexpr Lane centred(std::uint8_t sample) {
    return static_cast<Lane>((sample - 128) * 256);
}

using Samples = std::array<const std::uint8_t*, 4>;

HWY_NOINLINE void repeat_row(const std::uint8_t* HWY_RESTRICT from, int count,
                             std::uint8_t* HWY_RESTRICT to) {
    for (int x = 0; x < count; ++x) to[2 * x] = to[2 * x + 1] = from[x];
}

HWY_NOINLINE void mix_row(const Samples rows, const Weights weights, int count,
                          std::uint8_t* HWY_RESTRICT out) {
    for (int x = 0; x < count; ++x)
        out[x] = weights(centred(rows[0][x]), centred(rows[1][x]), centred(rows[2][x]));
}

HWY_NOINLINE void chroma_row(const Samples upper, const Samples lower, const Weights blue, const Weights red,
                             int count, std::uint8_t* HWY_RESTRICT cb, std::uint8_t* HWY_RESTRICT cr) {
    for (int x = 0; x < count; ++x) {
        const auto mean = [&](int c) HWY_ATTR {
            return static_cast<Lane>(
                (upper[c][2 * x] + upper[c][2 * x + 1] + lower[c][2 * x] + lower[c][2 * x + 1] - 512) * 64);
        };
        cb[x] = blue(mean(0), mean(1), mean(2));
        cr[x] = red(mean(0), mean(1), mean(2));
    }
}

HWY_NOINLINE void weave_row(const Samples rows, int count, std::uint8_t* HWY_RESTRICT out) {
    for (int x = 0; x < count; ++x) {
        for (int c = 0; c < 4; ++c) out[4 * x + c] = rows[c][x];
    }
}

HWY_NOINLINE void unweave_row(const std::uint8_t* HWY_RESTRICT pixels, int count,
                              std::uint8_t* HWY_RESTRICT red, std::uint8_t* HWY_RESTRICT green,
                              std::uint8_t* HWY_RESTRICT blue, std::uint8_t* HWY_RESTRICT alpha) {
    for (int x = 0; x < count; ++x) {
        red[x] = pixels[4 * x];
        green[x] = pixels[4 * x + 1];
        blue[x] = pixels[4 * x + 2];
        alpha[x] = pixels[4 * x + 3];
    }
}

void read_rgb_row(const Frame& frame, const ColorTransform& decoding, int y, const RgbRow& chroma,
                  bool has_chroma, const RgbRow& to) {
    const int width = frame.format.size.width;
    if (frame.format.is_rgb()) return unweave_row(frame.planes[0].row(y), width, to[0], to[1], to[2], to[3]);
    const Size shared = frame.format.subsampling(1);
    Samples yuv{frame.planes[0].row(y)};
    for (const int plane : {1, 2}) {
        yuv[plane] = frame.planes[plane].row(y / shared.height);
        if (shared.width == 1) continue;
        if (!has_chroma) repeat_row(yuv[plane], ceil_div(width, 2), chroma[plane]);
        yuv[plane] = chroma[plane];
    }
    for (int c = 0; c < 3; ++c) mix_row(yuv, Weights(decoding[c]), width, to[c]);
    if (frame.format.alpha) std::copy_n(frame.planes[3].row(y), width, to[3]);
}

void write_rgb_row(const Frame& frame, const ColorTransform& encoding, int y, const RgbRow& row,
                   const RgbRow& above) {
    const auto [width, height] = frame.format.size;
    const Samples rgb{row[0], row[1], row[2], row[3]};
    if (frame.format.is_rgb()) return weave_row(rgb, width, frame.planes[0].row(y));
    if (frame.format.alpha) std::copy_n(row[3], width, frame.planes[3].row(y));
    const Size shared = frame.format.subsampling(1);
    for (int c = 0; c < (shared.width == 1 ? 3 : 1); ++c)
        mix_row(rgb, Weights(encoding[c]), width, frame.planes[c].row(y));
    if (shared.width == 1) return;
    for (std::uint8_t* channel : row) channel[width] = channel[width - 1];
    const bool is_second = y % shared.height == 1;
    if (shared.height == 2 && !is_second && y + 1 < height) return;
    chroma_row(is_second ? Samples{above[0], above[1], above[2]} : rgb, rgb, Weights(encoding[1]),
               Weights(encoding[2]), ceil_div(width, 2), frame.planes[1].row(y / shared.height),
               frame.planes[2].row(y / shared.height));
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(read_rgb_row);
HWY_EXPORT(write_rgb_row);

RgbReader::RgbReader(const Frame& frame)
    : frame_(frame), decoding_(decoding(frame.format.tags)), chroma_(frame.format.size.width) {}

void RgbReader::read(int y, const RgbRow& to) {
    const int wanted = y / frame_.format.subsampling(1).height;
    HWY_DYNAMIC_DISPATCH(read_rgb_row)(frame_, decoding_, y, chroma_.row(), chroma_row_ == wanted, to);
    chroma_row_ = wanted;
}

RgbWriter::RgbWriter(const Frame& frame)
    : frame_(frame),
      encoding_(encoding(frame.format.tags)),
      rows_{RgbRowBuffer(frame.format.size.width), RgbRowBuffer(frame.format.size.width)} {}

void RgbWriter::write(int y) {
    HWY_DYNAMIC_DISPATCH(write_rgb_row)(frame_, encoding_, y, row(y), row(y + 1));
}

void premultiply(const RgbRow& row, int width) {
    const std::uint8_t* alpha = row[3];
    for (std::uint8_t* channel : {row[0], row[1], row[2]}) {
        for (int x = 0; x < width; ++x) channel[x] = multiply_bytes(channel[x], alpha[x]);
    }
}

void blacken_clear_pixels(const RgbRow& row, int width) {
    const std::uint8_t* alpha = row[3];
    for (std::uint8_t* channel : {row[0], row[1], row[2]}) {
        for (int x = 0; x < width; ++x) channel[x] &= alpha[x] == 0 ? 0 : 255;
    }
}

}  // namespace gobo
#endif
