#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

namespace gobo {

/// A thread that does what it is given, in order. It does all of it before it ends.
class Worker {
public:
    Worker() = default;
    ~Worker() {
        post([this] { closed_ = true; });
        thread_.join();
    }

    /// The future may be dropped without waiting.
    template <class Work>
    std::future<std::invoke_result_t<Work>> post(Work work) {
        std::packaged_task<std::invoke_result_t<Work>()> task(std::move(work));
        auto result = task.get_future();
        const std::scoped_lock lock(mutex_);
        tasks_.emplace_back(std::move(task));
        posted_.notify_one();
        return result;
    }

private:
    std::packaged_task<void()> next() {
        std::unique_lock lock(mutex_);
        posted_.wait(lock, [&] { return !tasks_.empty(); });
        std::packaged_task<void()> task = std::move(tasks_.front());
        tasks_.pop_front();
        return task;
    }

    std::mutex mutex_;
    std::condition_variable posted_;
    std::deque<std::packaged_task<void()>> tasks_;
    bool closed_ = false;
    std::thread thread_{[this] {
        while (!closed_) next()();
    }};
};

/// Lets one thread sleep until another has news for it.
class Wakeup {
public:
    void notify() {
        const std::scoped_lock lock(mutex_);
        pending_ = true;
        notified_.notify_one();
    }

    void wait_for(std::chrono::nanoseconds longest) {
        std::unique_lock lock(mutex_);
        notified_.wait_for(lock, longest, [&] { return pending_; });
        pending_ = false;
    }

private:
    std::mutex mutex_;
    std::condition_variable notified_;
    bool pending_ = false;
};

template <class Result>
bool is_ready(const std::future<Result>& future) {
    return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace gobo
