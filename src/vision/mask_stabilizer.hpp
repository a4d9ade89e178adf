#pragma once

#include "small_picture.hpp"

namespace gobo::vision {

/// Holds a mask where the picture is still, and follows it at once where the picture moves.
class MaskStabilizer {
public:
    void operator()(const SmallPicture& picture, PlaneView fresh, PlaneView steady);

private:
    void measure_motion(const SmallPicture& picture);

    Size size_;
    /// Running means, with 7 fraction bits: the three planes of the picture, and the mask. The picture's has
    /// the same rate as the mask's, so a slow movement adds up until it shows.
    std::array<std::vector<std::int16_t>, 4> held_;
    /// For each block: the largest difference from the held picture, and how far the means go towards the
    /// frame.
    std::vector<std::uint8_t> changes_;
    std::vector<std::int16_t> rates_;
};

}  // namespace gobo::vision
