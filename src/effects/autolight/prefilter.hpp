#pragma once

#include <memory>

#include "curves.hpp"
#include "effect.hpp"
#include "still_blocks.hpp"

namespace gobo {

class PrefilterShaders;

/// Prepares a video for a look: holds its still parts, and corrects its light. A frame is worked on where it
/// is, in memory or in a texture, with the same result.
class Prefilter {
public:
    struct Settings {
        LightSettings light;
        bool holds = false;
        /// Without it, the chroma of a YUV result is undefined.
        bool color = true;
    };

    explicit Prefilter(const Services& services);
    ~Prefilter();

    /// With `holds`, the result is good only until the next call.
    Frame operator()(const Frame& input, Device device, const Settings& settings, Ticks dt);

private:
    Frame held(const Frame& input, const StillLimits& limits);
    Frame lit(const Frame& input, const Lighting& lighting, bool color);

    Services services_;
    FrameSamples samples_;
    LightMeter light_meter_;
    NoiseMeter noise_meter_;
    Frame held_;
    CurveRows curves_;
    std::vector<LightScratch> scratch_;
    FramePool frames_;
    std::unique_ptr<PrefilterShaders> shaders_;
};

}  // namespace gobo
