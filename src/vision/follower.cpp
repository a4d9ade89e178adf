#include "follower.hpp"

#include <algorithm>
#include <cmath>

namespace gobo::vision {
namespace {

constexpr std::chrono::milliseconds look_interval{100};

/// The middle of the top of the head, from 0 to 1, of whoever is inside `bounds`.
std::optional<std::array<double, 2>> head_in(PlaneView mask, const Region& bounds) {
    const auto [width, height] = mask.size;
    const int bottom = static_cast<int>((bounds.y + bounds.height) * height);
    std::optional<int> top;
    double count = 0;
    double columns = 0;
    // The upper half of what shows of a person is mostly the head.
    for (int y = static_cast<int>(bounds.y * height); y < (top ? (*top + bottom + 1) / 2 : bottom); ++y) {
        for (int x = static_cast<int>(bounds.x * width);
             x < static_cast<int>((bounds.x + bounds.width) * width); ++x) {
            if (mask.row(y)[x] < 128) continue;
            ++count;
            columns += x + 0.5;
        }
        if (!top && count >= 8) top = y;
    }
    if (!top) return std::nullopt;
    return std::array{columns / count / width, 1.0 * *top / height};
}

}  // namespace

void Follower::Axis::aim_at(double subject, double reach) {
    is_moving = std::abs(subject - place) > (is_moving ? reach / 4 : reach);
    if (is_moving) goal = subject;
}

/// A critically damped spring, which never overshoots a goal that stands still.
void Follower::Axis::advance(double seconds) {
    constexpr double rate = 3;
    const double gap = place - goal;
    const double drift = (speed + rate * gap) * seconds;
    const double decay = std::exp(-rate * seconds);
    place = goal + (gap + drift) * decay;
    speed = (speed - rate * drift) * decay;
}

Region Follower::operator()(const Frame& frame, Region window, const Region& bounds) {
    const bool is_first = !last_frame_;
    const Ticks since = std::max(frame.pts - last_frame_.value_or(frame.pts), Ticks());
    last_frame_ = frame.pts;
    if (is_first)
        axes_ = {Axis{.place = window.x, .goal = window.x}, Axis{.place = window.y, .goal = window.y}};
    const auto inside = [&](int axis, double corner) {
        return axis == 0 ? std::max(bounds.x, std::min(corner, bounds.x + bounds.width - window.width))
                         : std::max(bounds.y, std::min(corner, bounds.y + bounds.height - window.height));
    };

    next_look_ -= since;
    if (next_look_ <= Ticks()) {
        next_look_ = look_interval;
        if (const auto head = finder_.find(frame) ? head_in(finder_.probability(), bounds) : std::nullopt) {
            const std::array corner{(*head)[0] - window.width / 2, (*head)[1] - window.height / 10};
            const std::array reach{window.width / 10, window.height / 14};
            for (const int axis : {0, 1}) {
                Axis& moved = axes_.at(axis);
                if (is_first) moved.place = moved.goal = inside(axis, corner.at(axis));
                moved.aim_at(corner.at(axis), reach.at(axis));
                moved.goal = inside(axis, moved.goal);
            }
        }
    }
    for (Axis& axis : axes_) axis.advance(to_seconds(since));
    // In sixteenths of a pixel, so that it comes to rest.
    const auto snapped = [](double place, int pixels) {
        return std::round(16 * place * pixels) / (16 * pixels);
    };
    window.x = inside(0, snapped(axes_[0].place, frame.format.size.width));
    window.y = inside(1, snapped(axes_[1].place, frame.format.size.height));
    return window;
}

}  // namespace gobo::vision
