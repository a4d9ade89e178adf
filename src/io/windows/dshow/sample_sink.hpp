#pragma once

#include <condition_variable>
#include <mutex>
#include <vector>

#include "capture_device.hpp"

namespace gobo::dshow {

/// One picture from a camera, with row 0 at the top.
struct Sample {
    RawFormat format;
    std::vector<std::uint8_t> bytes;
};

/// Between the camera's thread and the reader's. It holds the newest picture alone.
class SampleSlot {
public:
    void put(const SampleLayout& layout, std::span<const std::uint8_t> bytes);

    /// Swaps the newest into `sample`, whose buffer is then used again. False if none comes in time.
    bool take(Sample& sample, std::chrono::milliseconds timeout);

    std::int64_t overwritten() const { return overwritten_; }

private:
    std::mutex mutex_;
    std::condition_variable filled_;
    Sample sample_;
    bool is_full_ = false;
    std::atomic<std::int64_t> overwritten_ = 0;
};

/// The filter at the end of a camera's graph.
ComPtr<Filter> make_sample_sink(std::shared_ptr<SampleSlot> slot);

}  // namespace gobo::dshow
