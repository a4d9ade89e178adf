#pragma once

#include <list>

#include "intake.hpp"
#include "worker.hpp"

namespace gobo {

/// A request for another source.
struct Cue {
    /// Called on a thread of its own.
    std::function<Input()> make;
    /// A device cannot be opened twice, so the present source must be closed first.
    bool same_device = false;
    Warn warn;
    /// Hears why it could not be opened, or "" once its first frame has come; nothing if it is overtaken.
    std::function<void(const std::string& fault)> verdict;
    /// Hears why it has ended for good.
    std::function<void(const std::string& cause)> lost;
};

/// The source of a run in which that can be changed. The old one goes on until the new one has given a frame.
/// Sources are opened and closed on threads of their own. For one thread at a time.
class Tuner {
public:
    struct Delivery : Intake::Delivery {
        /// The picture is the first of a new source.
        bool is_first = false;
    };

    explicit Tuner(Host& host) : host_(host) {}
    ~Tuner();

    void cue(Cue cue);

    /// A file waits where it is, and a device is closed. A new source still gives its first frame.
    void pause(bool paused);

    /// Whether a source is playing, or opening. If neither, take() gives nothing.
    bool is_playing() const { return current_.intake && !paused_; }
    bool is_opening() const { return opening_ != nullptr; }
    bool is_waiting() const { return current_.intake && current_.intake->is_lost(); }

    /// Waits for a frame until `deadline`, if a source is playing.
    Delivery take(Clock::time_point deadline);

    /// Of the source that gave the last frame.
    const StreamInfo& info() const { return info_; }
    bool follows_timestamps() const { return current_.timing == Timing::recorded && !info_.still; }

    std::int64_t dropped() const;

private:
    struct Station {
        std::unique_ptr<Intake> intake;
        Timing timing = Timing::recorded;
        Intake::Delivery first;
    };

    struct Opening {
        Cue cue;
        StopFlag stop = false;
        std::future<Station> station;
    };

    Station open(Opening& opening);
    std::optional<Delivery> change_over();
    void hold();
    std::shared_future<void> close_current();

    Host& host_;
    Station current_;
    std::function<void(const std::string&)> lost_;
    StreamInfo info_;
    bool paused_ = false;
    Clock::time_point held_since_;
    std::int64_t dropped_before_ = 0;
    std::shared_ptr<Opening> opening_;
    std::list<std::shared_future<void>> closing_;
};

}  // namespace gobo
