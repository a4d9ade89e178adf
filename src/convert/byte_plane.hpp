#pragma once

#include "frame.hpp"

namespace gobo {

/// A plane of a frame, or a mask, with its size in samples. A sample is `channels` bytes.
struct PlaneView {
    Plane plane;
    Size size;
    int channels = 1;

    std::uint8_t* row(int y) const { return plane.row(y); }
    int row_bytes() const { return size.width * channels; }
};

PlaneView plane_view(const Frame& frame, int plane);

/// A plane that owns its bytes.
class BytePlane {
public:
    /// Allocates only to grow. If the size changes, the bytes are arbitrary.
    PlaneView resize(Size size, int channels = 1);
    PlaneView view() const { return view_; }

    BytePlane() = default;
    BytePlane(const BytePlane&) = delete;
    BytePlane& operator=(const BytePlane&) = delete;

private:
    std::vector<std::uint8_t> bytes_;
    PlaneView view_;
};

/// a * b / 255, rounded.
constexpr std::uint8_t multiply_bytes(std::uint8_t a, std::uint8_t b) {
    const auto product = static_cast<std::uint16_t>(a * b + 128);
    return static_cast<std::uint8_t>(static_cast<std::uint16_t>(product + (product >> 8)) >> 8);
}

void fill(PlaneView plane, std::uint8_t value);
void copy(PlaneView from, PlaneView to);

/// Gives a value for each sample of a frame's plane, from one for each pixel: the mean where chroma is
/// shared, and four copies for RGBA. The result is `per_pixel` itself, or lies in `room`.
PlaneView per_sample(PlaneView per_pixel, const FrameFormat& format, int plane, BytePlane& room);

/// The frame's alpha, which it must have, or its luma as the frame stores it. It lies in the frame or in
/// `room`.
PlaneView alpha_of(const Frame& frame, BytePlane& room);
PlaneView luma_of(const Frame& frame, BytePlane& room);

/// Writes the frame's alpha, or for RGBA its fourth bytes.
void set_alpha(const Frame& frame, PlaneView alpha);

}  // namespace gobo
