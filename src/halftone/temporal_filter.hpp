#pragma once

#include "plane.hpp"

namespace gobo::halftone {

/// Takes the noise out of a video for dithering, by holding each pixel until it really changes.
class TemporalFilter {
public:
    /// A pixel has moved if the mean about it, or it alone, is so many levels from what is held.
    static constexpr int mean_limit = 4;
    static constexpr int pixel_limit = 20;
    /// From these distances a held pixel follows by one level a frame, so that fades come through.
    static constexpr int mean_drift = 1;
    static constexpr int pixel_drift = 8;

    /// An input that is black or white is never held away from that.
    TemporalFilter(int black, int white) : ends_{black, white} {}

    /// Takes the channels of the next frame, and sets every bit of `last` where a pixel has moved. False if
    /// it starts afresh: at first, or after a cut.
    bool update(const std::array<Shades, 1>& input, Plane<std::uint8_t>& last);
    bool update(const std::array<Shades, 3>& input, Plane<std::uint16_t>& last);

    Shades held(int channel) const { return held_[channel].view(); }

private:
    bool carries_on(std::span<const Shades> input, std::int64_t moved);

    std::array<int, 2> ends_;
    std::array<Plane<std::uint8_t>, 3> held_;
    Plane<Signal> scratch_;
};

}  // namespace gobo::halftone
