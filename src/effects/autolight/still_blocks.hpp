#pragma once

#include <vector>

#include "light_meter.hpp"

namespace gobo {

/// Takes sensor noise out of the still parts of a video, by holding each block of the first plane until it
/// really changes. A block is 8 bytes wide and 8 rows high. With d the differences of its bytes from what is
/// held, it has changed if any of these limits is passed.
struct StillLimits {
    static constexpr int side = 8;

    /// Of Σ|d|, of |Σd| and of the largest |d|.
    int total;
    int sum;
    int peak;
};

/// Sets the limits by the noise that a video has, so that a clean one loses nothing.
class NoiseMeter {
public:
    StillLimits measure(const FrameSamples& samples);

private:
    std::vector<std::uint8_t> last_;
    /// The mean difference between two frames where nothing moves, in levels.
    double noise_ = 0;
    int repeats_ = 0;
};

/// Copies the blocks that have changed, in rows of blocks `begin` to `end`. `bytes` is the size of both
/// planes.
void hold_blocks(const StillLimits& limits, Plane input, Plane held, Size bytes, int begin, int end);

}  // namespace gobo
