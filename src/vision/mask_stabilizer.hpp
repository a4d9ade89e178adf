#pragma once

#include "small_picture.hpp"

namespace gobo::vision {

/// Holds a mask where the picture is still, and follows it at once where the picture moves.
class MaskStabilizer {
public:
    void operator()(const SmallPicture& picture, PlaneView fresh, PlaneView steady);

private:
    /// Gives the change below which a pixel counts as still.
    int measure_changes(const SmallPicture& picture);
    void spread_changes();

    /// Running means, with 7 fraction bits: the three planes of the picture, and the mask. The picture's goes
    /// as slowly as the mask's, so a slow movement adds up until it shows.
    std::array<std::vector<std::int16_t>, 4> held_;
    /// The largest difference from the held picture: of each pixel, of each block, and of the blocks around
    /// each.
    std::vector<std::uint8_t> changes_;
    std::vector<std::uint8_t> in_block_;
    std::vector<std::uint8_t> nearby_;
};

}  // namespace gobo::vision
