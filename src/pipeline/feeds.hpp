#pragma once

#include <list>
#include <map>

#include "live_outlet.hpp"
#include "worker.hpp"

namespace gobo {

struct FeedState {
    enum class Phase { off, starting, on, finishing };

    Phase phase = Phase::off;
    /// What has ended it, or kept it from starting.
    std::string fault;
    std::optional<bool> reading;
    /// How much it has been given.
    Ticks length{};

    bool operator==(const FeedState&) const = default;
};

using SinkMaker = std::function<std::unique_ptr<Sink>(const StopFlag&)>;

/// The outputs of a run in which they come and go. Each is opened and finished on a thread of its own, so no
/// call here waits but the destructor, which finishes them all. For one thread at a time.
class Feeds {
public:
    /// `ended` is told the fault, or "", once the sink is gone.
    using Ended = std::function<void(const std::string& fault)>;

    explicit Feeds(Host& host) : host_(host) {}
    ~Feeds();

    void start(const std::string& name, SinkMaker make, Ended ended);
    void stop(const std::string& name);

    /// Moves each on through its life. Those that are waiting are opened for `info`, if there is one yet.
    /// Says whether one has just come on.
    bool tend(const std::optional<StreamInfo>& info);

    bool empty() const { return feeds_.empty(); }

    /// Call as a render begins. A feed takes no picture until one has been rendered with its needs in mind.
    Needs begin_render();
    void end_render();

    /// Each feed sees time begin at 0.
    void send(Frame frame);
    void send(const Sound& sound);

    std::map<std::string, FeedState> states() const;
    std::int64_t dropped() const;

private:
    enum class Readiness { unheard, heard, served };

    struct Feed {
        std::string name;
        SinkMaker make;
        Ended ended;
        FeedState state{.phase = FeedState::Phase::starting};
        Readiness readiness = Readiness::unheard;
        std::optional<Ticks> began;
        std::int64_t dropped = 0;
        StopFlag stop = false;
        // While `task` runs, these are its own.
        Needs needs;
        std::unique_ptr<Sink> sink;
        std::optional<LiveOutlet> outlet;
        std::future<void> task;
    };

    void open(Feed& feed, const StreamInfo& info);
    void finish(Feed& feed);

    Host& host_;
    std::list<Feed> feeds_;
    std::int64_t dropped_before_ = 0;
};

}  // namespace gobo
