#pragma once

#include <span>

#include "gobo/halftone.hpp"

/// Measures of dithered video, as docs/dither.md defines them.
namespace gobo::test {

struct FloatPicture {
    /// Every `step`th byte.
    FloatPicture(const std::uint8_t* bytes, int columns, int rows, int step = 1);

    FloatPicture operator-(const FloatPicture& other) const;
    FloatPicture blurred(double sigma) const;
    FloatPicture cropped(int left, int top, int columns, int rows) const;
    double mean() const;
    double rms() const;

    int width;
    int height;
    std::vector<float> values;
};

inline double tone_error(const FloatPicture& a, const FloatPicture& b) {
    return (a - b).blurred(2).rms();
}

/// Counts the still pixels of a clip, and those of them whose output changed.
struct Flips {
    void add(const FloatPicture& input_change, const FloatPicture& output_change);
    double percent() const { return 100.0 * flipped / still; }

    double still = 0;
    double flipped = 0;
};

}  // namespace gobo::test
