#pragma once

#include "small_picture.hpp"

namespace gobo::vision {

/// Enlarges a small mask so that its edge follows the frame's. This is the guided filter of He, Sun and Tang
/// (2010), in its fast form: in each window of the small picture, the mask is fitted as a · colour + b, and
/// those terms are then applied to the frame's own pixels. Only the blocks near the edge are worked on.
class EdgeRefiner {
public:
    void operator()(const SmallPicture& picture, PlaneView probability, const Frame& frame, PlaneView mask);

private:
    /// Sums over a block: of the three channels and the mask, of each channel times the mask, and of each
    /// pair of channels.
    using Moments = std::array<float, 16>;
    /// a and b.
    using Terms = std::array<float, 4>;

    void classify(PlaneView probability);
    void fit(const SmallPicture& picture, PlaneView probability);
    template <int PixelBytes, int ChromaShift>
    void apply_row(const Frame& frame, int y, std::uint8_t* out) const;

    Size grid_;
    /// For each block, whether there is background, a person or both: in it, and within one and two blocks.
    std::array<std::vector<std::uint8_t>, 3> contents_;
    std::vector<Moments> moments_;
    std::vector<Terms> terms_;
    std::vector<Terms> smooth_terms_;
    /// Where the frame's columns pass the middle of each block.
    std::vector<int> middles_;
};

}  // namespace gobo::vision
