#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

namespace gobo {

/// Passes items from one thread to another, and makes the faster of them wait.
template <class T>
class BoundedQueue {
public:
    /// The items in the queue weigh no more than this together, unless there is only one.
    explicit BoundedQueue(int capacity) : capacity_(capacity) {}

    /// Waits for room. False if the queue has been closed, and the item dropped.
    bool push(T item, int weight) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return closed_ || items_.empty() || load_ + weight <= capacity_; });
        if (closed_) return false;
        items_.emplace_back(std::move(item), weight);
        load_ += weight;
        lock.unlock();
        changed_.notify_all();
        return true;
    }

    /// Waits for an item. Nothing once the queue is closed and empty.
    std::optional<T> pop() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return closed_ || !items_.empty(); });
        if (items_.empty()) return std::nullopt;
        auto [item, weight] = std::move(items_.front());
        items_.pop_front();
        load_ -= weight;
        lock.unlock();
        changed_.notify_all();
        return std::move(item);
    }

    /// Takes no more. What is in it can still be popped, unless `discard`.
    void close(bool discard = false) {
        {
            const std::scoped_lock lock(mutex_);
            closed_ = true;
            if (discard) items_.clear();
        }
        changed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::pair<T, int>> items_;
    int capacity_;
    int load_ = 0;
    bool closed_ = false;
};

}  // namespace gobo
