#pragma once

#include <list>

#include "fail.hpp"
#include "source_reader.hpp"
#include "worker.hpp"

namespace gobo {

/// A request for another source.
struct SourceRequest {
    /// Called on a thread of its own.
    std::function<Input()> make;
    /// A device cannot be opened twice, so the present source must be closed first.
    bool same_device = false;
    Warn warn;
    /// Is called at its first frame, or when it cannot be opened; not if it is overtaken.
    Done done;
    /// Is told why it has ended for good.
    Done lost;
};

/// The source of a run in which that can be changed. The old one goes on until the new one has given a frame.
/// Sources are opened and closed on threads of their own. For one thread at a time.
class SourceSwitcher {
public:
    struct Delivery : SourceReader::Delivery {
        /// The picture is the first of a new source.
        bool is_first = false;
    };

    explicit SourceSwitcher(Host& host) : host_(host) {}
    ~SourceSwitcher();

    void request(SourceRequest next);
    /// Plays one that is open already, as the first source.
    void adopt(std::shared_ptr<SourceReader> reader, Timing timing, Done lost);

    /// A file waits where it is, and a device is closed. A new source still gives its first frame.
    void pause(bool paused);

    /// Whether a source is playing, or opening. If neither, take() gives nothing.
    bool is_playing() const { return current_.reader && !paused_; }
    bool is_opening() const { return opening_ != nullptr; }
    bool is_waiting() const { return current_.reader && current_.reader->is_lost(); }

    /// Waits for a frame until `deadline`, if a source is playing.
    Delivery take(Clock::time_point deadline);

    /// Of the source that gave the last frame.
    const StreamInfo& info() const { return info_; }
    bool follows_timestamps() const { return current_.timing == Timing::recorded && !info_.still; }

    std::int64_t dropped() const;

private:
    struct OpenSource {
        std::shared_ptr<SourceReader> reader;
        Timing timing = Timing::recorded;
        SourceReader::Delivery first;
    };

    struct Opening {
        SourceRequest request;
        StopFlag stop = false;
        std::future<OpenSource> source;
    };

    OpenSource open(Opening& opening);
    std::optional<Delivery> change_over();
    void suspend();
    std::shared_future<void> close_current();

    Host& host_;
    OpenSource current_;
    Done lost_;
    StreamInfo info_;
    bool paused_ = false;
    Clock::time_point paused_since_;
    std::int64_t dropped_before_ = 0;
    std::shared_ptr<Opening> opening_;
    std::list<std::shared_future<void>> closing_;
};

}  // namespace gobo
