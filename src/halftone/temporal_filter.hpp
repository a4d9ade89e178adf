#pragma once

#include "plane.hpp"

namespace gobo::halftone {

/// What has happened to a pixel's held input since a kernel chose its dot.
struct Change {
    static constexpr std::uint8_t none = 0;
    static constexpr std::uint8_t earlier = 1;
    /// In this frame, and by more than a drift.
    static constexpr std::uint8_t moved = 2;
    /// Set by others, for a pixel that is to have a fresh dot. That of a released one is then left as it is.
    static constexpr std::uint8_t released = 3;
    static constexpr std::uint8_t renewed = 4;
};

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

    /// Takes the one or three channels of the next frame. False if it starts afresh: at first, or after a
    /// cut.
    bool update(std::span<const Shades> input);
    void forget() { changes_ = {}; }

    Shades held(int channel) const { return held_[channel].view(); }
    /// A Change for each pixel.
    Grid<std::uint8_t> changes() { return changes_.grid(); }
    /// For one channel: how far the pixels that have moved did so, summed down each column of every `band`
    /// rows.
    Grid<const Signal> movement() const { return movement_.view(); }
    static constexpr int band = 16;

private:
    std::array<int, 2> ends_;
    std::array<Plane<std::uint8_t>, 3> held_;
    Plane<std::uint8_t> changes_;
    Plane<Signal> movement_;
    Plane<Signal> scratch_;
};

}  // namespace gobo::halftone
