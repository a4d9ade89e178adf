#include <algorithm>

#include "capture_device.hpp"
#include "channel.hpp"
#include "clock.hpp"
#include "fail.hpp"
#include "raw_video.hpp"
#include "text.hpp"
#include "vcam_use.hpp"

namespace gobo {
namespace vcam {
namespace {

RawFormat format_of(const FrameRequest& request) {
    constexpr std::array packings{Packing::yuyv, Packing::nv12, Packing::i420, Packing::bgrx, Packing::bgr};
    return {packings.at(static_cast<int>(request.pixels)),
            {static_cast<int>(request.width), static_cast<int>(request.height)}};
}

/// One program's place at the camera.
struct Reader {
    void serve(const Frame& frame, HANDLE signal) {
        FrameSlot& slot = slot_in(memory);
        const FrameRequest wanted = snapshot(slot.wanted);
        if (!wanted.is_valid()) return;
        if (std::exchange(request, wanted) != wanted) writer.emplace(format_of(request));
        slot.sequence = ++sequence;
        slot.served = request;
        (*writer)(frame, {slot.picture(), request.bytes()});
        slot.sequence = ++sequence;
        SetEvent(signal);
    }

    win32::SharedMemory memory;
    FrameRequest request;
    std::optional<RawWriter> writer;
    std::uint32_t sequence = 0;
};

class CameraSink final : public Sink {
public:
    bool prefers_yuv() const override { return true; }
    int backlog() const override { return 1; }

    void open(const StreamInfo& info) override {
        // A reader has it open for a moment each time that it looks for Gobo.
        for (int tries = 0; !(feeder_ = channel_.make_feeder()); ++tries) {
            if (tries == 10) fail("another Gobo is feeding Gobo Camera; end it, or use -o spout");
            std::this_thread::sleep_for(poll_interval);
        }
        size_ = even_size(info.format.size);
        *reinterpret_cast<FeedFormat*>(feeder_.bytes().data()) = {
            static_cast<std::uint32_t>(size_.width), static_cast<std::uint32_t>(size_.height),
            static_cast<std::uint32_t>(std::min(1e7 / info.rate.fps(), 1e9))};
    }

    std::string describe() const override {
        return fmt::format("virtual camera Gobo Camera, {}x{} or as each reader asks", size_.width,
                           size_.height);
    }

    SinkStatus poll() override {
        bool reading = false;
        for (int number = 0; number < most_readers && !reading; ++number)
            reading = channel_.open_signal(number) != nullptr;
        return {.reading = reading};
    }

    /// A signal is never kept, since it would hold the place of a reader that has gone.
    void write(const Frame& frame) override {
        for (int number = 0; number < most_readers; ++number) {
            std::optional<Reader>& reader = readers_.at(number);
            const win32::Handle signal = channel_.open_signal(number);
            if (signal && !reader) reader.emplace().memory = channel_.open_slot(number);
            signal && reader->memory ? reader->serve(frame, signal.get()) : reader.reset();
        }
    }

private:
    Channel channel_;
    win32::SharedMemory feeder_;
    Feeding feeding_;
    Size size_;
    std::array<std::optional<Reader>, most_readers> readers_;
};

}  // namespace
}  // namespace vcam

std::unique_ptr<Sink> make_vcam_sink(const std::string& name, Matrix /*matrix*/, const StopFlag& /*stop*/,
                                     const Warn& /*warn*/) {
    if (std::string_view("gobo camera").find(lower_case(name)) == std::string_view::npos)
        fail<UsageError>("on Windows, Gobo feeds only its own Gobo Camera, and not '{}'; write -o vcam",
                         name);
    const win32::Apartment apartment;
    if (std::ranges::none_of(dshow::present_devices(), &VideoDevice::is_virtual))
        fail("Gobo Camera is not installed; install it with: {}", vcam_commands());
    if (vcam::Reading::exists()) fail("Gobo Camera would feed itself; choose another source first");
    return std::make_unique<vcam::CameraSink>();
}

}  // namespace gobo
