#pragma once

#include "media_types.hpp"

namespace gobo::vcam {

/// The thread that gives one program its frames at the rate that it has asked for: Gobo's newest, or the
/// standby screen.
class StreamingThread {
public:
    struct Job {
        Mode mode;
        dshow::ComPtr<IPin> peer;
        dshow::ComPtr<IMemInputPin> input;
        dshow::ComPtr<IMemAllocator> allocator;
        /// It may be null.
        dshow::ComPtr<IReferenceClock> clock;
        REFERENCE_TIME start = 0;
    };

    StreamingThread(const Channel& channel, Job job);
    ~StreamingThread();
    StreamingThread(const StreamingThread&) = delete;
    StreamingThread& operator=(const StreamingThread&) = delete;

    /// False if memory or threads have run out.
    explicit operator bool() const { return thread_ != nullptr; }

private:
    using Picture = win32::Owner<std::uint8_t*, CoTaskMemFree>;

    void run();
    void claim_slot();
    /// Waits for a frame, until `deadline`.
    bool fetch(REFERENCE_TIME deadline);
    void deliver(REFERENCE_TIME now);

    const Channel& channel_;
    Job job_;
    /// What is shown, and where the next frame is put together.
    Picture shown_;
    Picture next_;
    bool shows_standby_ = false;
    bool has_delivered_ = false;
    REFERENCE_TIME began_ = 0;
    win32::Handle signal_;
    win32::SharedMemory slot_;
    win32::Handle quit_{CreateEventW(nullptr, TRUE, FALSE, nullptr)};
    win32::Handle thread_;
};

}  // namespace gobo::vcam
