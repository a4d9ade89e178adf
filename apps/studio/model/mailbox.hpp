#pragma once

#include <functional>
#include <mutex>
#include <utility>
#include <vector>

namespace gobo::studio {

/// How other threads reach the studio's state, which belongs to one.
class Mailbox {
public:
    explicit Mailbox(std::function<void()> wake) : wake_(std::move(wake)) {}

    void post(std::function<void()> work) {
        const std::scoped_lock lock(mutex_);
        letters_.push_back(std::move(work));
        if (letters_.size() == 1) wake_();
    }

    /// A function that any thread may call, to have `work` called with the same text at the next delivery.
    template <class Work>
    auto relay(const Work& work) {
        return [this, work](const std::string& text) { post([work, text] { work(text); }); };
    }

    /// On the studio's thread. Says whether there was anything.
    bool deliver() {
        std::unique_lock lock(mutex_);
        const std::vector<std::function<void()>> letters = std::exchange(letters_, {});
        lock.unlock();
        for (const auto& work : letters) work();
        return !letters.empty();
    }

private:
    std::function<void()> wake_;
    std::mutex mutex_;
    std::vector<std::function<void()>> letters_;
};

}  // namespace gobo::studio
