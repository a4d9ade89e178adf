#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "conformer.hpp"
#include "schedule.hpp"

namespace gobo {

/// The source's side of a live run: a thread that reads, gives every frame the size of the first and a
/// time to be shown, and opens the source again when it is lost.
class SourceReader {
public:
    struct Arrival {
        Frame frame;
        Clock::time_point due;
    };

    struct TimedAudio {
        AudioChunk audio;
        /// When its timestamp 0 is due.
        Clock::time_point origin;
    };

    struct Delivery {
        /// The newest of those that are due.
        std::optional<Arrival> picture;
        std::vector<TimedAudio> audio;
        /// Set once all has been delivered: when the last frame is over.
        std::optional<Clock::time_point> end;
    };

    struct Counts {
        std::int64_t frames = 0;
        /// Overtaken by a newer frame before they were taken.
        std::int64_t dropped = 0;
        std::int64_t reconnects = 0;
    };

    /// Waits until the source is open, and throws if it cannot be. Nothing is read before set_wanted().
    SourceReader(Input input, Host& host, const StopFlag& stop, Warn warn);
    ~SourceReader();

    const StreamInfo& info() const { return info_; }
    const std::string& describe() const { return description_; }

    /// The source is closed while it is not wanted. Unless that is so from the start, losing it before
    /// its first frame is an error.
    void set_wanted(bool wanted);

    /// Waits until a frame is due, or until `deadline`. Throws what has ended the source for good.
    Delivery take(Clock::time_point deadline);

    /// Whether the source has failed, and has not yet come back.
    bool is_lost() const { return lost_; }

    /// Makes all that is yet to be taken due this much later, after a pause.
    void postpone(Clock::duration delay);

    /// Ends the thread. The counts are complete only after this.
    void close();
    Counts counts();

private:
    void run();
    void connect();
    void read_connection();
    void accept(Frame frame, JitterBuffer& jitter, Clock::time_point now);
    void handle_loss(const std::string& cause);

    Input input_;
    Warn warn_;
    StreamInfo info_;
    std::string description_;

    // The thread's own.
    std::unique_ptr<Source> source_;
    Conformer conform_;

    std::atomic<bool> lost_ = false;
    StopFlag interrupt_ = false;
    std::mutex mutex_;
    std::condition_variable for_reader_;
    std::condition_variable for_session_;
    bool opened_ = false;
    std::optional<bool> wanted_;
    bool may_start_lost_ = false;
    bool closing_ = false;
    std::deque<Arrival> waiting_;
    std::vector<TimedAudio> audio_;
    Clock::time_point last_end_;
    std::optional<Clock::time_point> end_;
    Clock::duration postponed_{};
    std::exception_ptr error_;
    Counts counts_;

    std::thread thread_;
};

}  // namespace gobo
