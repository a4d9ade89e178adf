#pragma once

#include <utility>

#include "clock.hpp"
#include "fail.hpp"
#include "write_monitor.hpp"

namespace gobo {

inline constexpr std::chrono::milliseconds watch_interval{100};

/// A change was given up for a newer one, and may be tried again at once.
class Superseded : public Error {
public:
    Superseded() : Error("it was given up for a newer change") {}
};

/// A change took so long that trying it again unasked would hold up the picture.
class TooSlow : public Error {
public:
    using Error::Error;
};

/// Tells when something on disk has been saved. Comparing what it holds sees a save by any means, on any
/// file system. A change counts once its writer has closed or renamed the file, and it has been seen twice,
/// since editors empty or remove a file on the way to saving it.
template <class Contents>
class FileWatcher {
public:
    /// `read` gives what `files` hold.
    FileWatcher(std::vector<std::filesystem::path> files, Contents now, std::function<Contents()> read)
        : writers_(std::move(files)), read_(std::move(read)), handled_{std::move(now)}, previous_(handled_) {}

    /// Call every watch_interval. Gives each save to `use`. If that throws, `warn` is told once, and the save
    /// is tried again now and then, since the fault may lie in another file that it names.
    void poll(const std::function<void(const Contents&)>& use, const Warn& warn) {
        writers_.update();
        const Snapshot now = look();
        if (std::exchange(previous_, now) != now) return;
        const Clock::time_point began = Clock::now();
        if (std::exchange(handled_, now) != now) {
            fault_.clear();
        } else if (!next_try_ || began < *next_try_) {
            return;
        }

        std::string fault = now.error;
        next_try_.reset();
        try {
            if (fault.empty()) use(now.contents);
        } catch (const Superseded&) {
            next_try_ = began;
            return;
        } catch (const TooSlow& error) {
            fault = error.what();
        } catch (const std::exception& error) {
            fault = error.what();
            next_try_ = began + std::max<Clock::duration>(15 * watch_interval, 10 * (Clock::now() - began));
        }
        if (std::exchange(fault_, fault) != fault && !fault.empty()) warn(fault);
    }

    /// Whether a save is waiting for poll(). It may be called from within `use`.
    bool has_save() { return look() != handled_; }

    /// Has the next poll() try a refused save again.
    void retry() {
        if (!fault_.empty()) next_try_ = Clock::now();
    }

private:
    struct Snapshot {
        Contents contents;
        std::string error;

        bool operator==(const Snapshot&) const = default;
    };

    /// A file that is still being written counts as unchanged.
    Snapshot look() {
        Snapshot now;
        now.error = message_of(error_from([&] { now.contents = read_(); }));
        try {
            return now != handled_ && writers_.has_writer() ? handled_ : now;
        } catch (const Error& error) {
            return {.error = error.what()};
        }
    }

    WriteMonitor writers_;
    std::function<Contents()> read_;
    Snapshot handled_;
    Snapshot previous_;
    std::string fault_;
    std::optional<Clock::time_point> next_try_;
};

}  // namespace gobo
