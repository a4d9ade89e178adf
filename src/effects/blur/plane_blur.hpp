#pragma once

#include "kernel/rows.hpp"
#include "resampler.hpp"

namespace gobo {

/// A Gaussian blur whose cost does not grow with its width. It works on the means of blocks that are two
/// thirds of σ wide, and enlarges the result again.
class PlaneBlur {
public:
    struct Weights {
        /// How much each byte of the input counts.
        PlaneView plane;
        /// The result where nothing within reach counts.
        std::uint8_t otherwise = 0;
    };

    /// The sigmas are in samples. `to` may be `from`.
    void operator()(PlaneView from, PlaneView to, double sigma_x, double sigma_y,
                    const Weights* weights = nullptr);

    /// Along one side.
    struct Axis {
        static constexpr int most_reach = 8;

        explicit Axis(double sigma);

        int block;
        int reach;
        /// From the middle outwards, for sums of blocks.
        std::array<float, most_reach + 1> taps{};
    };

private:
    Rows<float> rows_;
    BytePlane blocks_;
    PlaneResampler enlarge_;
};

}  // namespace gobo
