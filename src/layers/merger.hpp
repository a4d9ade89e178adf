#pragma once

#include "layer_settings.hpp"
#include "resampler.hpp"

namespace gobo {

/// Puts an effect's result together with its input. With w the mask times the mix, and colours multiplied by
/// their alpha, that is input + w · (result − input). Where the result lies over the input, its alpha goes
/// into w instead. A blend is the W3C's formula for that mode, on encoded colours, and always lies over the
/// input.
class Merger {
public:
    struct Settings {
        double mix = 1;
        Blend blend = Blend::normal;
        bool lies_over = false;
    };

    static FrameFormat output_format(const FrameFormat& input, FrameFormat result, const Settings& settings);

    /// Both are in memory. The result has the input's layout, or a fuller one.
    Frame operator()(Frame input, Frame result, const std::optional<PlaneView>& mask,
                     const Settings& settings);

private:
    Frame blended(const Frame& input, const Frame& result, Blend blend);

    std::array<FramePool, 2> in_layout_;
    std::array<FramePool, 2> as_rgb_;
    FramePool blended_;
    FramePool as_yuv_;
    FramePool outputs_;
    BytePlane weights_;
    BytePlane per_sample_;
    BytePlane alpha_;
    std::array<BytePlane, 2> given_alpha_;
};

}  // namespace gobo
