#pragma once

#include "plane.hpp"

namespace gobo::halftone {

/// Takes the noise out of a video for dithering, by holding each pixel until it really changes.
class Hold {
public:
    /// A pixel has moved if the mean about it, or it alone, is so many levels from what is held.
    static constexpr int mean_limit = 4;
    static constexpr int pixel_limit = 20;
    /// From these distances a held pixel follows by one level a frame, so that fades come through.
    static constexpr int mean_drift = 1;
    static constexpr int pixel_drift = 8;
    /// In 256ths. A still pixel's last output keeps it until the error is 1 / (1 − pull) times the usual.
    static inline int pull = 128;

    /// Takes the channels of the next frame. False if it starts afresh: at first, or after a cut.
    bool update(std::span<const Shades> input);

    Shades held(int channel) const { return held_[channel].view(); }

    /// `pull` where the pixel is still, and 0 where it has moved.
    Shades pulls() const { return pulls_.view(); }

private:
    std::array<Plane<std::uint8_t>, 3> held_;
    Plane<std::uint8_t> pulls_;
    Plane<Signal> scratch_;
};

}  // namespace gobo::halftone
