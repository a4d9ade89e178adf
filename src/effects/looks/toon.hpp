#pragma once

#include "kernel/rows.hpp"
#include "kernel/sampled_planes.hpp"

namespace gobo {

/// The parameters of toon.fs.
struct ToonLook {
    float levels;
    int passes;
    float saturation;
    float threshold;
    std::array<float, 4> outline;
};

/// One of the shader's small buffers, a plane for each channel. Each row's ends are repeated into its
/// margins.
using ToonBuffer = std::array<Rows<std::uint8_t>, 4>;

struct ToonBuffers {
    SampledPlanes input;
    /// Of the small buffers.
    Size size;
    std::array<ToonBuffer, 2> calm;
    ToonBuffer lines;
};

/// The CPU form of toon.fs, pass for pass.
class ToonDrawer {
public:
    /// The frames may have any layouts.
    void operator()(const ToonLook& look, const Frame& input, const Frame& output, ThreadPool& threads);

private:
    ToonBuffers buffers_;
};

}  // namespace gobo
