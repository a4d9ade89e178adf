#pragma once

#include <list>
#include <map>

#include "sink_worker.hpp"

namespace gobo {

/// The outputs of a live session, which come and go. Only close() waits. For one thread at a time.
class OutputManager {
public:
    /// Is given the last state, once the sink is gone.
    using Ended = std::function<void(const OutputState&)>;

    explicit OutputManager(Host& host) : host_(host) {}

    void start(const std::string& name, SinkMaker make, Ended ended);
    /// For a sink that is open already.
    void adopt(std::shared_ptr<Sink> sink, const StreamInfo& info, Ended ended);
    void stop(const std::string& name);
    /// Finishes them all.
    void close();

    /// Takes each one's state. Those that are waiting are opened for `info`, if there is one yet. Says
    /// whether one has just come on.
    bool update(const std::optional<StreamInfo>& info);

    bool empty() const { return outputs_.empty(); }
    /// Of those that are on: whether anyone reads one or may, and a window's pointer and key. Nothing if none
    /// is on.
    std::optional<SinkStatus> reported() const;
    std::map<std::string, OutputState> states() const;
    std::int64_t dropped() const;
    /// Of those that have ended.
    const Histogram& latency() const { return latency_; }

    /// Call as a render begins, for the sinks that it is for. An output takes no picture until one has been
    /// rendered with its needs in mind.
    std::vector<std::weak_ptr<Sink>> begin_render();
    void end_render();

    /// As SinkWorker::send().
    void send(const Item& item, std::optional<Clock::time_point> arrived = {});

private:
    struct Output {
        std::string name;
        SinkMaker make;
        Ended ended;
        OutputState state{.phase = OutputState::Phase::starting};
        bool in_render = false;
        bool ready = false;
        std::unique_ptr<SinkWorker> worker;
    };

    Host& host_;
    std::list<Output> outputs_;
    std::int64_t dropped_ = 0;
    Histogram latency_;
};

}  // namespace gobo
