#pragma once

#include <algorithm>
#include <deque>

#include "clock.hpp"

namespace gobo {

/// The changes to a live chain that have been asked for and are not yet in the picture. Any of them may be
/// meant to cover the user, so the old chain does not stay on air for long: first its picture is held, and
/// then it goes.
class PendingChanges {
public:
    static constexpr std::chrono::milliseconds hold_after{250};
    /// For a switch, which changes what effects run. With one frame's wait, that is within half a second.
    static constexpr std::chrono::milliseconds black_after_switch{400};
    /// For new values and saved shaders, which come so often that a slow chain would flash.
    static constexpr std::chrono::seconds black_after_edit{2};

    /// The numbers of loads rise. With a `fade`, the user has let the old chain stay for that much longer.
    void add(std::int64_t load, bool is_switch, Clock::time_point now, Clock::duration fade = {}) {
        now += fade;
        changes_.push_back(
            {load, now + hold_after, now + (is_switch ? black_after_switch : black_after_edit)});
    }

    void accept(std::int64_t load) { accepted_ = load; }

    /// This load is refused, and those that it had overtaken are gone too.
    void refuse(std::int64_t load) {
        std::erase_if(changes_,
                      [&](const Change& change) { return change.load > accepted_ && change.load <= load; });
    }

    void show(std::int64_t load) {
        std::erase_if(changes_, [&](const Change& change) { return change.load <= load; });
    }

    std::int64_t accepted() const { return accepted_; }
    bool empty() const { return changes_.empty(); }

    /// Whether the chain that runs is to be given no more input.
    bool holds(Clock::time_point now) const {
        return std::ranges::any_of(
            changes_, [&](const Change& change) { return change.load > accepted_ && now > change.hold; });
    }

    bool is_black(Clock::time_point now) const {
        return std::ranges::any_of(changes_, [&](const Change& change) { return now > change.black; });
    }

private:
    struct Change {
        std::int64_t load;
        Clock::time_point hold;
        Clock::time_point black;
    };

    std::deque<Change> changes_;
    std::int64_t accepted_ = 0;
};

}  // namespace gobo
