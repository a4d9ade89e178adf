#pragma once

#include <condition_variable>
#include <mutex>
#include <vector>

namespace gobo::halftone {

/// Hands out bands in order, and lets each wait for the one above it. A thread only ever waits for one
/// that is at work, so any number of them may take part.
class BandScheduler {
public:
    explicit BandScheduler(int bands) : steps_(bands) {}

    /// -1 when there are none left.
    int take() {
        const std::scoped_lock lock(mutex_);
        return taken_ < static_cast<int>(steps_.size()) ? taken_++ : -1;
    }

    /// Says that `band` has done so many steps, and waits until the one above it has done `wanted`.
    void pass(int band, int done, int wanted) {
        std::unique_lock lock(mutex_);
        steps_[band] = done;
        moved_.notify_all();
        moved_.wait(lock, [&] { return band == 0 || steps_[band - 1] >= wanted; });
    }

private:
    std::mutex mutex_;
    std::condition_variable moved_;
    std::vector<int> steps_;
    int taken_ = 0;
};

}  // namespace gobo::halftone
