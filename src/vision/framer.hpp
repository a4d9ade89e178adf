#pragma once

#include "follower.hpp"
#include "framing.hpp"

namespace gobo::vision {

/// Crops, zooms, fits and follows the frames of a source, in one scaling.
class Framer {
public:
    /// A following window that would have no room to move is zoomed by this.
    static constexpr double following_zoom = 1.3;

    /// The model is needed only to follow.
    Framer(const Framing& framing, bool nearest, std::span<const std::uint8_t> model);

    /// The size that is left of a source. Throws a UsageError if the crop does not lie inside it.
    Size cropped(Size source) const;

    /// What frames of this format become.
    static FrameFormat output_format(FrameFormat source, Size size);

    Frame operator()(const Frame& frame, Size size);

private:
    Framing framing_;
    Filter filter_;
    std::optional<Follower> follower_;
    Resampler resample_;
    FramePool boxes_;
};

}  // namespace gobo::vision
