#pragma once

#include <list>
#include <map>

#include "sink_worker.hpp"
#include "worker.hpp"

namespace gobo {

struct OutputState {
    enum class Phase { off, starting, on, finishing };

    Phase phase = Phase::off;
    /// What has ended it, or kept it from starting.
    std::exception_ptr error;
    std::optional<bool> reading;
    /// Its viewer has closed it.
    bool left = false;
    /// How much it has been given.
    Ticks length{};

    bool operator==(const OutputState&) const = default;
};

using SinkMaker = std::function<std::unique_ptr<Sink>(const StopFlag&)>;

/// The outputs of a live session, which come and go. Each is opened and finished on a thread of its own, so
/// no call here waits but close(). For one thread at a time.
class OutputManager {
public:
    /// Is given the last state, once the sink is gone.
    using Ended = std::function<void(const OutputState&)>;

    explicit OutputManager(Host& host) : host_(host) {}
    ~OutputManager() { close(); }

    void start(const std::string& name, SinkMaker make, Ended ended);
    /// For a sink that is open already, for frames of `format`.
    void adopt(std::shared_ptr<Sink> sink, const FrameFormat& format, Ended ended);
    void stop(const std::string& name);
    /// Finishes them all.
    void close();

    /// Moves each on through its life. Those that are waiting are opened for `info`, if there is one yet.
    /// Says whether one has just come on.
    bool update(const std::optional<StreamInfo>& info);

    bool empty() const { return outputs_.empty(); }
    bool any_on() const;
    /// Whether anyone takes the frames, or may.
    bool is_read() const;
    /// Where it last was over a window.
    std::optional<Pointer> pointer() const { return pointer_; }

    /// Call as a render begins, for the sinks that it is for. An output takes no picture until one has been
    /// rendered with its needs in mind.
    std::vector<std::weak_ptr<Sink>> begin_render();
    void end_render();

    /// Each output sees time begin at 0. `arrived` is as for SinkWorker::send().
    void send(Frame frame, std::optional<Clock::time_point> arrived);
    void send(const AudioChunk& chunk);

    std::map<std::string, OutputState> states() const;
    std::int64_t dropped() const;
    /// The drops and the latency of those that have ended.
    const RunStats& totals() const { return totals_; }

private:
    enum class Readiness { waiting, in_render, ready };

    struct Output {
        std::string name;
        SinkMaker make;
        Ended ended;
        OutputState state{.phase = OutputState::Phase::starting};
        Readiness readiness = Readiness::waiting;
        std::optional<Ticks> began;
        std::int64_t dropped = 0;
        StopFlag stop = false;
        // While `task` runs, these are its own.
        std::shared_ptr<Sink> sink;
        std::optional<SinkWorker> worker;
        RunStats totals;
        std::future<void> task;
    };

    void poll(Output& output);
    static void finish(Output& output);
    void retire(Output& output);

    Host& host_;
    std::list<Output> outputs_;
    std::optional<Pointer> pointer_;
    RunStats totals_;
};

}  // namespace gobo
