#include "rgb_rows.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "byte_plane.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rgb_rows.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

// The loops are written to be vectorised in 16-bit lanes, which GCC gives up on once they are inlined.
using Lane = std::int16_t;
using Samples = std::array<const std::uint8_t*, 4>;
using Transform = std::array<ChannelWeights, 3>;

/// Less 128, with 8 fraction bits.
HWY_INLINE Lane centred(std::uint8_t sample) {
    return static_cast<Lane>((sample - 128) * 256);
}

HWY_INLINE Lane times(Lane sample, Lane weight) {
    return static_cast<Lane>((sample * weight) >> 16);
}

HWY_INLINE Lane level_of(int sum) {
    return std::clamp<Lane>(static_cast<Lane>(static_cast<Lane>(sum) >> 5), 0, 255);
}

HWY_INLINE std::uint8_t weighed(const ChannelWeights& weights, Lane a, Lane b, Lane c) {
    return level_of(weights.middle + times(a, weights.first) + times(b, weights.second) +
                    times(c, weights.third));
}

HWY_NOINLINE void mix_row(const Samples rows, const ChannelWeights weights, int count,
                          std::uint8_t* HWY_RESTRICT out) {
    for (int x = 0; x < count; ++x)
        out[x] = weighed(weights, centred(rows[0][x]), centred(rows[1][x]), centred(rows[2][x]));
}

/// `Shared` pixels share each of the `count` samples.
template <int Shared>
HWY_NOINLINE void tint_row(const std::uint8_t* cb, const std::uint8_t* cr, const Transform decoding,
                           int count, Lane* HWY_RESTRICT red, Lane* HWY_RESTRICT green,
                           Lane* HWY_RESTRICT blue) {
    for (int x = 0; x < count; ++x) {
        const auto tint = [&](const ChannelWeights& weights) HWY_ATTR {
            return static_cast<Lane>(weights.middle + times(centred(cb[x]), weights.second) +
                                     times(centred(cr[x]), weights.third));
        };
        const std::array tints{tint(decoding[0]), tint(decoding[1]), tint(decoding[2])};
        for (int i = 0; i < Shared; ++i) {
            red[Shared * x + i] = tints[0];
            green[Shared * x + i] = tints[1];
            blue[Shared * x + i] = tints[2];
        }
    }
}

void find_tints(const Frame& frame, const Transform& decoding, int row, Lane* tints, int stride) {
    const auto find = frame.format.subsampling(1).width == 2 ? tint_row<2> : tint_row<1>;
    find(frame.planes[1].row(row), frame.planes[2].row(row), decoding, frame.format.plane_size(1).width,
         tints, tints + stride, tints + 2 * stride);
}

/// Luma has one weight in all three channels.
HWY_NOINLINE void decode_row(const std::uint8_t* luma, Lane weight, const Lane* tints, int stride, int count,
                             std::uint8_t* HWY_RESTRICT red, std::uint8_t* HWY_RESTRICT green,
                             std::uint8_t* HWY_RESTRICT blue) {
    for (int x = 0; x < count; ++x) {
        const Lane light = times(centred(luma[x]), weight);
        red[x] = level_of(light + tints[x]);
        green[x] = level_of(light + tints[stride + x]);
        blue[x] = level_of(light + tints[2 * stride + x]);
    }
}

/// Two channels go into one lane, since lanes are far cheaper to interleave than bytes are.
HWY_NOINLINE void decode_pixels(const std::uint8_t* luma, Lane weight, const Lane* first, const Lane* second,
                                const Lane* third, int count, std::uint8_t* HWY_RESTRICT out) {
    static_assert(std::endian::native == std::endian::little);
    for (int x = 0; x < count; ++x) {
        const Lane light = times(centred(luma[x]), weight);
        const auto low =
            static_cast<std::uint16_t>(level_of(light + first[x]) | level_of(light + second[x]) << 8);
        const auto high = static_cast<std::uint16_t>(level_of(light + third[x]) | 0xff00);
        std::memcpy(out + 4 * x, &low, 2);
        std::memcpy(out + 4 * x + 2, &high, 2);
    }
}

HWY_NOINLINE void chroma_row(const Samples upper, const Samples lower, const ChannelWeights blue,
                             const ChannelWeights red, int count, std::uint8_t* HWY_RESTRICT cb,
                             std::uint8_t* HWY_RESTRICT cr) {
    for (int x = 0; x < count; ++x) {
        const auto mean = [&](int c) HWY_ATTR {
            return static_cast<Lane>(
                (upper[c][2 * x] + upper[c][2 * x + 1] + lower[c][2 * x] + lower[c][2 * x + 1] - 512) * 64);
        };
        cb[x] = weighed(blue, mean(0), mean(1), mean(2));
        cr[x] = weighed(red, mean(0), mean(1), mean(2));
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

void write_rgb_row(const Frame& frame, const Transform& encoding, int y, const RgbRow& row,
                   const RgbRow& above) {
    const auto [width, height] = frame.format.size;
    const Samples rgb{row[0], row[1], row[2], row[3]};
    if (frame.format.is_rgb()) return weave_row(rgb, width, frame.planes[0].row(y));
    if (frame.format.alpha) std::copy_n(row[3], width, frame.planes[3].row(y));
    const Size shared = frame.format.subsampling(1);
    for (int c = 0; c < (shared.width == 1 ? 3 : 1); ++c)
        mix_row(rgb, encoding[c], width, frame.planes[c].row(y));
    if (shared.width == 1) return;
    for (std::uint8_t* channel : row) channel[width] = channel[width - 1];
    const bool is_second = y % shared.height == 1;
    if (shared.height == 2 && !is_second && y + 1 < height) return;
    chroma_row(is_second ? Samples{above[0], above[1], above[2]} : rgb, rgb, encoding[1], encoding[2],
               ceil_div(width, 2), frame.planes[1].row(y / shared.height),
               frame.planes[2].row(y / shared.height));
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(find_tints);
HWY_EXPORT(decode_row);
HWY_EXPORT(decode_pixels);
HWY_EXPORT(unweave_row);
HWY_EXPORT(write_rgb_row);

namespace {

std::array<ChannelWeights, 3> in_fixed_point(const ColorTransform& transform) {
    const auto fixed = [](double value, int bits) {
        return static_cast<std::int16_t>(std::lround(std::ldexp(value, bits)));
    };
    std::array<ChannelWeights, 3> rows{};
    std::ranges::transform(transform, rows.begin(), [&](const std::array<double, 4>& row) {
        return ChannelWeights{fixed(row[0], 13), fixed(row[1], 13), fixed(row[2], 13),
                              fixed(128 * (row[0] + row[1] + row[2]) + row[3] + 0.53, 5)};
    });
    return rows;
}

int tint_stride(const Frame& frame) {
    return round_up(frame.format.size.width, 32);
}

}  // namespace

RgbReader::RgbReader(const Frame& frame)
    : frame_(frame),
      decoding_(in_fixed_point(decoding(frame.format.tags))),
      tints_(frame.format.is_rgb() ? 0 : 3 * tint_stride(frame)) {}

void RgbReader::seek_chroma(int y) {
    const int row = y / frame_.format.subsampling(1).height;
    if (std::exchange(chroma_row_, row) != row)
        HWY_DYNAMIC_DISPATCH(find_tints)(frame_, decoding_, row, tints_.data(), tint_stride(frame_));
}

void RgbReader::read(int y, const RgbRow& to) {
    const int width = frame_.format.size.width;
    const std::uint8_t* from = frame_.planes[0].row(y);
    if (frame_.format.is_rgb())
        return HWY_DYNAMIC_DISPATCH(unweave_row)(from, width, to[0], to[1], to[2], to[3]);
    seek_chroma(y);
    const auto decode = HWY_DYNAMIC_DISPATCH(decode_row);
    decode(from, decoding_[0].first, tints_.data(), tint_stride(frame_), width, to[0], to[1], to[2]);
    if (frame_.format.alpha) std::copy_n(frame_.planes[3].row(y), width, to[3]);
}

void RgbReader::read_pixels(int y, bool blue_first, std::uint8_t* to) {
    seek_chroma(y);
    const int width = frame_.format.size.width;
    const auto tints = [&](int c) { return &tints_[(blue_first ? 2 - c : c) * tint_stride(frame_)]; };
    const auto decode = HWY_DYNAMIC_DISPATCH(decode_pixels);
    decode(frame_.planes[0].row(y), decoding_[0].first, tints(0), tints(1), tints(2), width, to);
    if (!frame_.format.alpha) return;
    const std::uint8_t* alpha = frame_.planes[3].row(y);
    for (int x = 0; x < width; ++x) to[4 * x + 3] = alpha[x];
}

RgbWriter::RgbWriter(const Frame& frame, int rows)
    : frame_(frame),
      encoding_(in_fixed_point(encoding(frame.format.tags))),
      rows_(rows, RgbRowBuffer(frame.format.size.width)) {}

void RgbWriter::write(int y) {
    HWY_DYNAMIC_DISPATCH(write_rgb_row)(frame_, encoding_, y, row(y), row(std::max(y - 1, 0)));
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
