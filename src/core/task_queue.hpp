#pragma once

#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "fail.hpp"

namespace gobo {

/// How other threads reach state that belongs to one. `wake` is called when a task comes to an empty queue.
class TaskQueue {
public:
    explicit TaskQueue(std::function<void()> wake) : wake_(std::move(wake)) {}

    void post(std::function<void()> work) {
        const std::scoped_lock lock(mutex_);
        tasks_.push_back(std::move(work));
        if (tasks_.size() == 1) wake_();
    }

    /// A function that any thread may call, to have `work` called with the same text at the next
    /// run_pending().
    template <class Work>
    auto deferred(const Work& work) {
        return [this, work](const std::string& text) { post([work, text] { work(text); }); };
    }

    /// The same for an error's message, which is empty if there was none.
    template <class Work>
    Done deferred_done(const Work& work) {
        return [call = deferred(work)](const std::exception_ptr& error) { call(message_of(error)); };
    }

    /// On the owner's thread. Says whether there was anything.
    bool run_pending() {
        std::unique_lock lock(mutex_);
        const std::vector<std::function<void()>> tasks = std::exchange(tasks_, {});
        lock.unlock();
        for (const auto& work : tasks) work();
        return !tasks.empty();
    }

private:
    std::function<void()> wake_;
    std::mutex mutex_;
    std::vector<std::function<void()>> tasks_;
};

}  // namespace gobo
