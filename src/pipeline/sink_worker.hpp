#pragma once

#include <thread>

#include "conformer.hpp"
#include "item_queue.hpp"
#include "run_stats.hpp"
#include "sink.hpp"

namespace gobo {

struct OutputState {
    enum class Phase { off, starting, on, finishing };

    Phase phase = Phase::off;
    /// What has ended it, or kept it from starting.
    std::exception_ptr error;
    SinkStatus reported;
    /// How much it has been given, and how many frames of that it has skipped.
    Ticks length{};
    std::int64_t dropped = 0;

    bool operator==(const OutputState&) const = default;
};

using SinkMaker = std::function<std::unique_ptr<Sink>(const StopFlag&)>;

/// One sink's side of a live run: a thread that opens, feeds, finishes and destroys it, so that it can be
/// slow or fail without troubling anything else. Only the destructor waits.
class SinkWorker {
public:
    SinkWorker(SinkMaker make, const StreamInfo& info, Host& host);
    /// For a sink that is open already.
    SinkWorker(std::shared_ptr<Sink> sink, const StreamInfo& info, Host& host);
    ~SinkWorker() { close(); }

    OutputState state();
    std::weak_ptr<Sink> sink();
    /// Once it is off.
    const Histogram& latency() const { return latency_; }

    /// The sink sees time begin at 0 with its first frame. If its backlog is full, the oldest frame is
    /// dropped. Latency is counted from `arrived`, if there is such a time.
    void send(Item item, std::optional<Clock::time_point> arrived = {});

    /// Says that nothing more will be sent.
    void close();

private:
    void switch_on(const std::shared_ptr<Sink>& sink);
    void run(std::shared_ptr<Sink> sink, const SinkMaker& make);
    void feed(Sink& sink);
    void write(Sink& sink, const QueuedItem& queued);

    const StreamInfo info_;
    StopFlag closed_ = false;

    // The thread's own.
    Conformer conform_;
    std::int64_t written_ = 0;
    Histogram latency_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::weak_ptr<Sink> sink_;
    std::deque<QueuedItem> queue_;
    int room_ = 0;
    std::optional<Ticks> began_;
    OutputState state_{.phase = OutputState::Phase::starting};

    std::jthread thread_;
};

}  // namespace gobo
