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

class RgbReader {
public:
    explicit RgbReader(const Frame& frame);

    /// Where the frame has no alpha, that row is left alone or made opaque.
    void read(int y, const RgbRow& to);

private:
    const Frame& frame_;
    ColorTransform decoding_;
    /// Cb and Cr at the full width, and which of their rows that is.
    RgbRowBuffer chroma_;
    int chroma_row_ = -1;
};

/// Takes rows in order, from an even one.
class RgbWriter {
public:
    explicit RgbWriter(const Frame& frame);

    RgbRow row(int y) { return rows_.at(y % 2).row(); }

    /// Puts row(y) into the frame.
    void write(int y);

private:
    const Frame& frame_;
    ColorTransform encoding_;
    std::array<RgbRowBuffer, 2> rows_;
};

/// Multiplies the colours by alpha.
void premultiply(const RgbRow& row, int width);

/// Makes black the pixels whose alpha is 0.
void blacken_clear_pixels(const RgbRow& row, int width);

}  // namespace gobo
