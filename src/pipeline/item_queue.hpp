#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "clock.hpp"

namespace gobo {

struct QueuedItem {
    Item item;
    /// Latency is counted from this, if there is such a time.
    std::optional<Clock::time_point> arrived;
};

/// Passes items from one thread to another, and makes the faster of them wait. It holds two frames, which is
/// enough for the threads to overlap and few enough to stay in cache, and the audio that comes between them.
class ItemQueue {
public:
    /// Waits for room. False if the queue has been closed, and the item dropped.
    bool send(QueuedItem queued) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return closed_ || load_ + weight_of(queued) < 3 * frame_weight; });
        if (closed_) return false;
        load_ += weight_of(queued);
        items_.push_back(std::move(queued));
        lock.unlock();
        changed_.notify_all();
        return true;
    }

    /// Waits for an item. Nothing once the queue is closed and empty.
    std::optional<QueuedItem> pop() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return closed_ || !items_.empty(); });
        if (items_.empty()) return std::nullopt;
        QueuedItem queued = std::move(items_.front());
        items_.pop_front();
        load_ -= weight_of(queued);
        lock.unlock();
        changed_.notify_all();
        return queued;
    }

    /// Takes no more. What is in it can still be popped, unless `discard`.
    void close(bool discard = false) {
        const std::scoped_lock lock(mutex_);
        closed_ = true;
        if (discard) items_.clear();
        changed_.notify_all();
    }

private:
    static constexpr int frame_weight = 64;
    static int weight_of(const QueuedItem& queued) {
        return std::holds_alternative<Frame>(queued.item) ? frame_weight : 1;
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<QueuedItem> items_;
    int load_ = 0;
    bool closed_ = false;
};

}  // namespace gobo
