#pragma once

#include "person_finder.hpp"

namespace gobo::vision {

/// Moves a window over a video as a calm camera operator would. It stays put while the head is well within
/// it, and otherwise eases over until the head is in the middle again, with a little room above.
class Follower {
public:
    explicit Follower(std::span<const std::uint8_t> model) : finder_(model) {}

    /// Gives `window` its place for this frame, inside `bounds`. It stays where it is while there is nobody.
    Region operator()(const Frame& frame, Region window, const Region& bounds);

private:
    struct Axis {
        /// `reach` is how far the subject may stray.
        void aim_at(double subject, double reach);
        void advance(double seconds);

        double place = 0;
        double speed = 0;
        double goal = 0;
        bool is_moving = false;
    };

    PersonFinder finder_;
    std::optional<Ticks> last_frame_;
    Ticks next_look_{};
    std::array<Axis, 2> axes_;
};

}  // namespace gobo::vision
