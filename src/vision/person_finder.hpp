#pragma once

#include "islands.hpp"
#include "mask_stabilizer.hpp"
#include "network.hpp"
#include "resampler.hpp"

namespace gobo::vision {

/// Where the people are in each frame of a video, at the model's size. EdgeRefiner makes a mask of that.
class PersonFinder {
public:
    explicit PersonFinder(std::span<const std::uint8_t> model) : network_(model) {}

    /// For a frame in memory. False if there is nobody.
    bool find(const Frame& frame);

    const SmallPicture& picture() const { return picture_; }
    /// From 0 for the background to 255 for a person.
    PlaneView probability() const { return kept_.view(); }

private:
    void shrink(const Frame& frame);
    void fill_input(const FrameFormat& format, bool mirrored);
    void infer(const FrameFormat& format, bool mirrored);
    bool confirm(const FrameFormat& format);

    Network network_;
    std::array<PlaneResampler, 2> shrinkers_;
    BytePlane rgba_;
    SmallPicture picture_;
    BytePlane raw_;
    bool is_first_ = true;
    /// Of the last check by a mirrored run: its answer, the mask's area then, and the frames since.
    bool is_confirmed_ = false;
    int checked_area_ = 0;
    int unchecked_frames_ = 0;
    BytePlane kept_;
    MaskStabilizer stabilizer_;
    IslandFilter islands_;
};

}  // namespace gobo::vision
