#pragma once

#include <optional>

#include "byte_plane.hpp"
#include "host.hpp"

// Scales any part of a picture, to a fraction of a pixel, in every host. Host::conversion() is for whole
// frames.

namespace gobo {

/// A part of a picture, from 0 to 1 from its top left.
struct Region {
    double x = 0;
    double y = 0;
    double width = 1;
    double height = 1;

    bool operator==(const Region&) const = default;
};

/// When shrinking, the smooth ones widen to take in every pixel. `cubic` is Catmull-Rom.
enum class Filter { nearest, linear, cubic };

class PlaneResampler {
public:
    /// The planes have the same channels.
    void operator()(PlaneView from, const Region& region, PlaneView to, Filter filter);

    /// How each output along one side is made. Tap `t` of output byte `i` is input `first[i] + t * channels`.
    /// plane_resampler.cpp gives the order of the weights.
    struct Taps {
        struct Key {
            int from;
            double start;
            double length;
            int to;
            int channels;
            Filter filter;

            bool operator==(const Key&) const = default;
        };

        void update(const Key& wanted);

        std::optional<Key> key;
        int count = 0;
        /// Filled up to whole vectors.
        std::vector<std::int32_t> first;
        std::vector<float> weights;
    };

private:
    Taps across_;
    Taps down_;
    std::vector<float> rows_;
};

class Resampler {
public:
    /// Makes a frame of `region`, in any format but 4:2:2 from RGB or with alpha. The result has alpha only
    /// if both formats do.
    Frame operator()(const Frame& from, const Region& region, const FrameFormat& to, Filter filter);

private:
    Frame scale(const Frame& from, const Region& region, const FrameFormat& to, Filter filter);
    Frame scale_rgb(Frame from, const Region& region, Size size, bool alpha, Filter filter);

    /// For luma or RGBA, and for chroma.
    std::array<PlaneResampler, 2> planes_;
    FramePool as_rgb_;
    FramePool premultiplied_;
    FramePool scaled_;
    FramePool as_yuv_;
    std::optional<std::pair<FrameFormat, ColorTags>> rematrix_for_;
    Conversion rematrix_;
};

}  // namespace gobo
