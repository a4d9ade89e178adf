#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "frame.hpp"

namespace gobo::media {

/// Gives an RGB frame a palette of its own, and each pixel the nearest entry. Colours stay exact if they all
/// fit.
///
/// One pass sorts the pixels into bins, which are as fine as a few thousand of them allow. All the rest is
/// done for a bin, and not for a pixel.
class Quantizer {
public:
    /// Pixels under half alpha get any index. The result is valid until the next call.
    const Indexed& operator()(const Frame& frame, int most_colors);

private:
    struct Bin {
        /// The pixel's bytes, without their low bits.
        std::uint32_t key;
        std::uint32_t count;
        /// Of the low bits.
        std::array<std::uint32_t, 3> sums;
    };

    /// Makes the bin if there is none.
    std::uint16_t place_of(std::uint32_t key);
    /// Joins the bins whose keys differ only in the bits of `low`.
    void merge_bins(std::uint32_t low, std::span<std::uint16_t> sorted);
    void sort_pixels(const Frame& frame);
    std::vector<std::uint8_t> choose_entries(int most_colors);

    std::vector<Bin> bins_;
    /// A hash table of places in `bins_`, counted from 1.
    std::vector<std::uint16_t> slots_;
    std::vector<std::uint16_t> bin_of_;
    Indexed result_;
};

}  // namespace gobo::media
