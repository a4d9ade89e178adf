#include <algorithm>
#include <cmath>

#include "convert.hpp"

namespace gobo {
namespace {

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
        const auto times = [](Lane sample, Lane weight) {
            return static_cast<Lane>((sample * weight) >> 16);
        };
        const auto sum = static_cast<Lane>(middle + times(a, first) + times(b, second) + times(c, third));
        return static_cast<std::uint8_t>(std::clamp<Lane>(static_cast<Lane>(sum >> 5), 0, 255));
    }

    Lane first;
    Lane second;
    Lane third;
    Lane middle;
};

using Transform = std::array<Weights, 3>;

Transform fixed_point(const ColorTransform& rows) {
    return {Weights(rows[0]), Weights(rows[1]), Weights(rows[2])};
}

constexpr Lane centred(std::uint8_t sample) {
    return static_cast<Lane>((sample - 128) * 256);
}

void repeat(const std::uint8_t* __restrict from, int count, std::uint8_t* __restrict to) {
    for (int x = 0; x < count; ++x) to[2 * x] = to[2 * x + 1] = from[x];
}

void to_full_chroma(const Frame& frame, const Frame& full) {
    for (int plane = 0; plane < full.format.plane_count(); ++plane) {
        const Size shared = frame.format.subsampling(plane);
        if (shared.width == 1) copy_plane(frame, full, plane);
        for (int y = 0; shared.width == 2 && y < full.format.size.height; ++y)
            repeat(frame.planes[plane].row(y / shared.height), frame.format.plane_size(plane).width,
                   full.planes[plane].row(y));
    }
}

using Rows = std::array<const std::uint8_t*, 4>;

[[gnu::noinline]] void mix_row(const Rows rows, const Weights weights, int count,
                               std::uint8_t* __restrict out) {
    for (int x = 0; x < count; ++x)
        out[x] = weights(centred(rows[0][x]), centred(rows[1][x]), centred(rows[2][x]));
}

[[gnu::noinline]] void weave_row(const Rows rows, int count, std::uint8_t* __restrict out) {
    for (int x = 0; x < count; ++x) {
        for (int c = 0; c < 4; ++c) out[4 * x + c] = rows[c][x];
    }
}

void to_rgb(const Frame& frame, const Frame& rgb) {
    const auto [width, height] = frame.format.size;
    const Size shared = frame.format.subsampling(1);
    const Transform weights = fixed_point(decoding(frame.format.tags));
    // Cb, Cr, red, green, blue and opaque alpha.
    std::vector<std::uint8_t> spare(6 * (width + 1), 255);
    for (int y = 0; y < height; ++y) {
        Rows rows{frame.planes[0].row(y)};
        for (const int plane : {1, 2}) {
            rows[plane] = frame.planes[plane].row(y / shared.height);
            if (shared.width == 1) continue;
            std::uint8_t* full = &spare[(plane - 1) * (width + 1)];
            if (y % shared.height == 0) repeat(rows[plane], ceil_div(width, 2), full);
            rows[plane] = full;
        }
        Rows channels{};
        for (int c = 0; c < 4; ++c) {
            std::uint8_t* row = &spare[(2 + c) * (width + 1)];
            if (c < 3) mix_row(rows, weights[c], width, row);
            channels[c] = row;
        }
        if (frame.format.alpha) channels[3] = frame.planes[3].row(y);
        weave_row(channels, width, rgb.planes[0].row(y));
    }
}

/// Red, green and blue have room for a copy of their last sample.
[[gnu::noinline]] void unweave_row(const std::uint8_t* __restrict pixels, int count,
                                   std::uint8_t* __restrict red, std::uint8_t* __restrict green,
                                   std::uint8_t* __restrict blue, std::uint8_t* __restrict alpha) {
    for (int x = 0; x < count; ++x) {
        red[x] = pixels[4 * x];
        green[x] = pixels[4 * x + 1];
        blue[x] = pixels[4 * x + 2];
        alpha[x] = pixels[4 * x + 3];
    }
    for (std::uint8_t* row : {red, green, blue}) row[count] = row[count - 1];
}

[[gnu::noinline]] void chroma_row(const Rows upper, const Rows lower, const Transform weights, int count,
                                  std::uint8_t* __restrict cb, std::uint8_t* __restrict cr) {
    for (int x = 0; x < count; ++x) {
        const auto mean = [&](int c) {
            return static_cast<Lane>(
                (upper[c][2 * x] + upper[c][2 * x + 1] + lower[c][2 * x] + lower[c][2 * x + 1] - 512) * 64);
        };
        cb[x] = weights[1](mean(0), mean(1), mean(2));
        cr[x] = weights[2](mean(0), mean(1), mean(2));
    }
}

void to_yuv420(const Frame& rgb, const Frame& yuv) {
    const auto [width, height] = rgb.format.size;
    const Transform weights = fixed_point(encoding(yuv.format.tags));
    std::vector<std::uint8_t> spare(8 * (width + 1));
    const auto split = [&](int y, int slot) {
        const auto row = [&](int c) { return &spare[(4 * slot + c) * (rgb.format.size.width + 1)]; };
        unweave_row(rgb.planes[0].row(y), rgb.format.size.width, row(0), row(1), row(2),
                    yuv.format.alpha ? yuv.planes[3].row(y) : row(3));
        const Rows rows{row(0), row(1), row(2)};
        mix_row(rows, weights[0], rgb.format.size.width, yuv.planes[0].row(y));
        return rows;
    };
    for (int y = 0; y < height; y += 2) {
        const Rows upper = split(y, 0);
        chroma_row(upper, y + 1 < height ? split(y + 1, 1) : upper, weights, ceil_div(width, 2),
                   yuv.planes[1].row(y / 2), yuv.planes[2].row(y / 2));
    }
}

void to_yuv444(const Frame& rgb, const Frame& yuv) {
    const auto [width, height] = rgb.format.size;
    const Transform weights = fixed_point(encoding(yuv.format.tags));
    std::vector<std::uint8_t> spare(4 * (width + 1));
    const auto row = [&](int c) { return &spare[c * (rgb.format.size.width + 1)]; };
    for (int y = 0; y < height; ++y) {
        unweave_row(rgb.planes[0].row(y), width, row(0), row(1), row(2),
                    yuv.format.alpha ? yuv.planes[3].row(y) : row(3));
        for (int c = 0; c < 3; ++c)
            mix_row({row(0), row(1), row(2)}, weights[c], width, yuv.planes[c].row(y));
    }
}

}  // namespace

Frame reformat(const Frame& frame, const FrameFormat& to, FramePool& pool) {
    Frame result = pool.make(to);
    if (frame.format.is_rgb()) {
        to.layout == Layout::yuv444 ? to_yuv444(frame, result) : to_yuv420(frame, result);
    } else {
        to.is_rgb() ? to_rgb(frame, result) : to_full_chroma(frame, result);
    }
    return result;
}

}  // namespace gobo
