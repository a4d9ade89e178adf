#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace gobo {

/// Shares the rows of a picture between threads. The caller is one of them, so a pool of one starts none.
class ThreadPool {
public:
    /// Rows `begin` to `end`, for the thread numbered `worker`, from 0 to size() - 1.
    using Job = std::function<void(int begin, int end, int worker)>;

    explicit ThreadPool(int threads);
    ~ThreadPool();
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    int size() const { return static_cast<int>(threads_.size()) + 1; }

    /// While it is off, the caller does all the work.
    void share(bool on) { sharing_ = on; }

    /// Runs `job` on bands that cover rows 0 to `rows`, and waits for them. A band has about `least` rows
    /// or more, because waking a thread costs more than a few rows do. For one caller at a time.
    void for_bands(int rows, int least, const Job& job);

private:
    void serve(int worker);
    void run_bands(std::unique_lock<std::mutex>& lock, int worker);

    bool sharing_ = true;
    std::mutex mutex_;
    std::condition_variable work_;
    std::condition_variable done_;
    const Job* job_ = nullptr;
    int rows_ = 0;
    int bands_ = 0;
    int taken_ = 0;
    int finished_ = 0;
    std::exception_ptr error_;
    bool closing_ = false;
    std::vector<std::thread> threads_;
};

}  // namespace gobo
