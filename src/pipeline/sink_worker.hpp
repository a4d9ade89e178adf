#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "clock.hpp"
#include "conformer.hpp"
#include "run_stats.hpp"
#include "sink.hpp"

namespace gobo {

/// One sink's side of a live run: a thread that feeds it, so that it can be slow or fail without
/// troubling anything else. It finishes and commits the sink by itself.
class SinkWorker {
public:
    struct Status {
        SinkStatus reported;
        /// It takes no more: it is full, has been left, or has failed.
        bool ended = false;
        std::exception_ptr error;
        /// Frames that found its backlog full.
        std::int64_t dropped = 0;
    };

    /// The sink is open for frames of `format`, and is given no others.
    SinkWorker(Sink& sink, const FrameFormat& format, Host& host);
    ~SinkWorker() { join(); }

    Status status();

    /// Never waits. If the sink's backlog is full, the oldest frame is dropped. Latency is counted from
    /// `arrived`, if there is such a time.
    void send(const Item& item, std::optional<Clock::time_point> arrived = {});

    /// Says that nothing more will be sent.
    void close();
    void join();

    /// Once joined.
    void add_to(RunStats& stats) const;

private:
    struct QueuedItem {
        Item item;
        std::optional<Clock::time_point> arrived;
    };

    void run();
    void feed();
    void write(const QueuedItem& queued);

    Sink& sink_;
    const FrameFormat format_;
    const int backlog_;

    // The thread's own.
    Conformer conform_;
    std::int64_t written_ = 0;
    Histogram latency_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<QueuedItem> queue_;
    int frames_ = 0;
    bool closed_ = false;
    Status status_;

    std::thread thread_;
};

}  // namespace gobo
