#include "streaming_thread.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "standby_screen.hpp"

namespace gobo::vcam {
namespace {

constexpr REFERENCE_TIME millisecond = 10'000;

/// Long enough for Gobo to see a new reader, so that it does not begin with a flash of the standby screen.
constexpr REFERENCE_TIME first_timeout = 1000 * millisecond;

REFERENCE_TIME time_now() {
    LARGE_INTEGER count{};
    LARGE_INTEGER rate{};
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    constexpr REFERENCE_TIME second = 1000 * millisecond;
    return count.QuadPart / rate.QuadPart * second + count.QuadPart % rate.QuadPart * second / rate.QuadPart;
}

}  // namespace

StreamingThread::StreamingThread(const Channel& channel, Job job)
    : channel_(channel),
      job_(std::move(job)),
      shown_(static_cast<std::uint8_t*>(CoTaskMemAlloc(job_.mode.request.bytes()))),
      next_(static_cast<std::uint8_t*>(CoTaskMemAlloc(job_.mode.request.bytes()))) {
    struct Entry {
        static DWORD WINAPI enter(void* pump) {
            // The filters downstream run on this thread.
            const HRESULT entered = CoInitializeEx(nullptr, COINIT_MULTITHREADED);
            static_cast<StreamingThread*>(pump)->run();
            if (SUCCEEDED(entered)) CoUninitialize();
            return 0;
        }
    };
    if (shown_ && next_ && quit_) thread_.reset(CreateThread(nullptr, 0, Entry::enter, this, 0, nullptr));
}

StreamingThread::~StreamingThread() {
    if (!thread_) return;
    SetEvent(quit_.get());
    if (WaitForSingleObject(thread_.get(), 100) == WAIT_OBJECT_0) return;
    // A paused renderer keeps the thread until it is flushed.
    job_.peer->BeginFlush();
    WaitForSingleObject(thread_.get(), INFINITE);
    job_.peer->EndFlush();
}

/// A frame goes out as soon as it comes, if that is from a quarter of an interval before it is due to three
/// quarters after; and the times that are due drift toward Gobo's. Otherwise the last picture is repeated.
void StreamingThread::run() {
    const REFERENCE_TIME interval = job_.mode.interval;
    began_ = time_now();
    REFERENCE_TIME due = began_;
    bool has_picture = false;
    while (WaitForSingleObject(quit_.get(), 0) == WAIT_TIMEOUT) {
        if (!slot_) claim_slot();
        const bool is_fed = slot_ && channel_.open_feeder();
        const REFERENCE_TIME deadline = due + (is_fed ? interval * 3 / 4 : 0);
        const bool fresh = fetch(deadline);
        const REFERENCE_TIME now = time_now();
        has_picture = fresh || (has_picture && is_fed);
        if (now < (fresh ? due - interval / 4 : deadline)) continue;
        due = std::max(due + (fresh ? (now - due) / 8 : 0) + interval, now);

        if (!has_picture && is_fed && !has_delivered_ && now - began_ < first_timeout) continue;
        if (!has_picture && !std::exchange(shows_standby_, true))
            paint_standby(job_.mode.request, shown_.get());
        deliver(now);
    }
}

void StreamingThread::claim_slot() {
    for (int reader = 0; reader < most_readers && !slot_; ++reader) {
        signal_ = channel_.make_signal(reader);
        if (signal_) slot_ = channel_.make_slot(reader);
    }
    if (!slot_) signal_.reset();
}

bool StreamingThread::fetch(REFERENCE_TIME deadline) {
    const FrameRequest& request = job_.mode.request;
    // Each time, so that whatever has been written over it is restored.
    if (slot_) slot_in(slot_).wanted = request;
    const std::array<HANDLE, 2> signals{quit_.get(), signal_.get()};
    const auto wait = static_cast<DWORD>(
        (std::max<REFERENCE_TIME>(deadline - time_now(), 0) + millisecond - 1) / millisecond);
    if (WaitForMultipleObjects(signal_ ? 2 : 1, signals.data(), FALSE, wait) != WAIT_OBJECT_0 + 1)
        return false;

    FrameSlot& slot = slot_in(slot_);
    const std::uint32_t before = slot.sequence;
    if (before % 2 != 0 || slot.served != request) return false;
    std::memcpy(next_.get(), slot.picture(), request.bytes());
    std::atomic_thread_fence(std::memory_order_acquire);
    if (slot.sequence != before) return false;
    std::swap(shown_, next_);
    shows_standby_ = false;
    return true;
}

void StreamingThread::deliver(REFERENCE_TIME now) {
    const Mode& mode = job_.mode;
    const auto size = static_cast<LONG>(mode.sample_bytes());
    dshow::ComPtr<IMediaSample> sample;
    BYTE* bytes = nullptr;
    // A program that holds every buffer loses this frame.
    if (FAILED(job_.allocator->GetBuffer(&sample, nullptr, nullptr, AM_GBF_NOWAIT)) ||
        FAILED(sample->GetPointer(&bytes)) || sample->GetSize() < size) {
        return;
    }
    if (mode.request.is_rgb()) {
        // DirectShow has these with row 0 at the bottom.
        const std::size_t length = mode.request.bytes() / mode.request.height;
        for (std::size_t y = 0; y < mode.request.height; ++y)
            std::memcpy(bytes + (mode.request.height - 1 - y) * mode.row_bytes(), shown_.get() + y * length,
                        length);
    } else {
        std::memcpy(bytes, shown_.get(), size);
    }
    REFERENCE_TIME begins = now - began_;
    if (job_.clock && SUCCEEDED(job_.clock->GetTime(&begins))) begins -= job_.start;
    REFERENCE_TIME ends = begins + mode.interval;
    sample->SetTime(&begins, &ends);
    sample->SetActualDataLength(size);
    sample->SetSyncPoint(TRUE);
    sample->SetDiscontinuity(std::exchange(has_delivered_, true) ? FALSE : TRUE);
    job_.input->Receive(sample.Get());
}

}  // namespace gobo::vcam
