#pragma once

#include <cstdint>
#include <vector>

namespace gobo::halftone {

/// A square that tiles the picture, in which each cell has its own rank in the order of turning white.
struct ThresholdMap {
    /// A power of two.
    int size = 1;
    std::vector<std::uint16_t> ranks{0};
};

ThresholdMap bayer_map(int size);

/// 64x64, and made on first use.
const ThresholdMap& blue_noise_map();

}  // namespace gobo::halftone
