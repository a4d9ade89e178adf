#include "thread_pool.hpp"

#include <algorithm>
#include <utility>

namespace gobo {

ThreadPool::ThreadPool(int threads) {
    for (int worker = 1; worker < threads; ++worker) threads_.emplace_back(&ThreadPool::serve, this, worker);
}

ThreadPool::~ThreadPool() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    work_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::for_bands(int rows, int least, const Job& job) {
    const int bands = std::clamp(rows / std::max(least, 1), 1, size());
    if (bands == 1 || !sharing_) {
        job(0, rows, 0);
        return;
    }
    std::unique_lock lock(mutex_);
    job_ = &job;
    rows_ = rows;
    bands_ = bands;
    taken_ = finished_ = 0;
    for (int band = 1; band < bands; ++band) work_.notify_one();
    run_bands(lock, 0);
    done_.wait(lock, [&] { return finished_ == bands_; });
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void ThreadPool::serve(int worker) {
    std::unique_lock lock(mutex_);
    while (!closing_) {
        run_bands(lock, worker);
        work_.wait(lock, [&] { return closing_ || taken_ < bands_; });
    }
}

// Bands go to whoever is free, so a thread that the system has not yet scheduled delays nobody.
void ThreadPool::run_bands(std::unique_lock<std::mutex>& lock, int worker) {
    while (taken_ < bands_) {
        const int begin = rows_ * taken_ / bands_;
        const int end = rows_ * ++taken_ / bands_;
        const Job& job = *job_;
        std::exception_ptr error;
        lock.unlock();
        try {
            job(begin, end, worker);
        } catch (...) {
            error = std::current_exception();
        }
        lock.lock();
        if (error) error_ = error;
        if (++finished_ == bands_) done_.notify_one();
    }
}

}  // namespace gobo
