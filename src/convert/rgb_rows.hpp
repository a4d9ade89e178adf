#pragma once

#include <array>
#include <vector>

#include "frame.hpp"

// A frame of any layout as rows of RGB, so that an effect converts each row while it is in the cache. Shared
// chroma is repeated and averaged just as on the GPU.

namespace gobo {

/// One row each of red, green, blue and alpha. A kernel may use 64 bytes past the end of each.
using RgbRow = std::array<std::uint8_t*, 4>;

/// The memory of an RgbRow. It begins opaque.
class RgbRowBuffer {
public:
    explicit RgbRowBuffer(int width) : stride_(round_up(width, 64) + 64), bytes_(4 * stride_, 255) {}

    RgbRow row() { return {bytes_.data(), &bytes_[stride_], &bytes_[2 * stride_], &bytes_[3 * stride_]}; }

private:
    std::size_t stride_;
    std::vector<std::uint8_t> bytes_;
};

/// A row of a ColorTransform in fixed point. A weight has 13 fraction bits, and a sum has 5.
struct ChannelWeights {
    std::int16_t first;
    std::int16_t second;
    std::int16_t third;
    /// The sum where all three inputs are 128, with the rounding.
    std::int16_t middle;
};

class RgbReader {
public:
    explicit RgbReader(const Frame& frame);

    /// Where the frame has no alpha, that row is left alone or made opaque.
    void read(int y, const RgbRow& to);

    /// From a YUV frame to pixels of four bytes: RGBA, or BGRA. It writes nothing past the row.
    void read_pixels(int y, bool blue_first, std::uint8_t* to);

private:
    void seek_chroma(int y);

    const Frame& frame_;
    std::array<ChannelWeights, 3> decoding_;
    /// What chroma adds to each pixel's red, green and blue, and for which of its rows.
    std::vector<std::int16_t> tints_;
    int chroma_row_ = -1;
};

/// Takes rows in order, from an even one.
class RgbWriter {
public:
    /// It has room for `rows` rows that are not yet written.
    explicit RgbWriter(const Frame& frame, int rows = 2);

    RgbRow row(int y) { return rows_[y % rows_.size()].row(); }

    /// Puts row(y) into the frame.
    void write(int y);

private:
    const Frame& frame_;
    std::array<ChannelWeights, 3> encoding_;
    std::vector<RgbRowBuffer> rows_;
};

/// Multiplies the colours by alpha.
void premultiply(const RgbRow& row, int width);

/// Makes black the pixels whose alpha is 0.
void blacken_clear_pixels(const RgbRow& row, int width);

}  // namespace gobo
