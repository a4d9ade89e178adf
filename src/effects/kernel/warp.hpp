#pragma once

#include <functional>

#include "rows.hpp"
#include "sampled_planes.hpp"

namespace gobo {

/// A look that takes each pixel from somewhere else. Places and distances are a shader's: from 0 to 1, from
/// the bottom left.
struct WarpLook {
    struct Bend {
        /// From the pixel to where it is taken from.
        float x;
        float y;
        /// How much further blue is taken from, and red less far.
        float fringe_x = 0;
        float fringe_y = 0;
        /// The colour is multiplied by `gain`, and then `glint` is added.
        float gain = 1;
        float glint = 0;
    };

    /// Any thread may call it, also for places a little past the frame.
    std::function<Bend(float x, float y)> bend;
    /// Of the finest wave in that, in pixels.
    float wavelength;
    /// Whether the fringe counts, and what is past the frame is clear. Otherwise the border repeats.
    bool is_lens = false;
    /// Whether the gain and the glint count.
    bool is_lit = false;
};

/// A look's bends on a coarse grid, in pixels. The pixels between are interpolated.
struct WarpMap {
    enum Field { x, y, fringe_x, fringe_y, gain, glint, field_count };

    float* row(int node, int field) const { return values[node * field_count + field]; }

    int step = 1;
    Size nodes;
    Rows<float> values;
};

class Warper {
public:
    /// The frames may have any layouts.
    void operator()(const WarpLook& look, const Frame& input, const Frame& output, ThreadPool& threads);

private:
    void make_map(const WarpLook& look, Size size, ThreadPool& threads);

    WarpMap map_;
    SampledPlanes planes_;
};

}  // namespace gobo
