#pragma once

#include <utility>

#include "clock.hpp"
#include "fail.hpp"

namespace gobo {

inline constexpr std::chrono::milliseconds watch_interval{100};

/// Tells when something on disk has been saved. Comparing what it holds sees a save by any means, on any
/// file system. A change counts once it has been seen twice, since editors empty or remove a file on the
/// way to saving it.
template <class Contents>
class FileWatcher {
public:
    FileWatcher(Contents now, std::function<Contents()> read)
        : read_(std::move(read)), handled_{std::move(now)}, previous_(handled_) {}

    /// Call every watch_interval. Gives each save to `use`. If that throws, `warn` is told once, and the save
    /// is tried again now and then, since the fault may lie in another file that it names.
    void poll(const std::function<void(const Contents&)>& use, const Warn& warn) {
        Snapshot now;
        now.error = message_of(error_from([&] { now.contents = read_(); }));
        const bool saved = std::exchange(previous_, now) == now && std::exchange(handled_, now) != now;
        const Clock::time_point began = Clock::now();
        if (saved) fault_.clear();
        if (!saved && (fault_.empty() || began < next_try_)) return;

        const std::string fault =
            handled_.error.empty() ? message_of(error_from([&] { use(handled_.contents); })) : handled_.error;
        next_try_ = began + std::max<Clock::duration>(15 * watch_interval, 10 * (Clock::now() - began));
        if (std::exchange(fault_, fault) != fault && !fault.empty()) warn(fault);
    }

private:
    struct Snapshot {
        Contents contents;
        std::string error;

        bool operator==(const Snapshot&) const = default;
    };

    std::function<Contents()> read_;
    Snapshot handled_;
    Snapshot previous_;
    std::string fault_;
    Clock::time_point next_try_;
};

}  // namespace gobo
