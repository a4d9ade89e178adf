#include "camera_choice.hpp"
#include "camera_source.hpp"
#include "fail.hpp"
#include "raw_video.hpp"
#include "sample_sink.hpp"
#include "vcam_use.hpp"

namespace gobo {
namespace dshow {
namespace {

class Camera final : public CameraSource {
public:
    Camera(const VideoDevice& device, const SourceOptions& options, const StopFlag& stop)
        : CameraSource(device, options, stop), options_(options), camera_(device) {
        if (device.is_virtual) reading_.emplace();
        camera_.set_mode(mode_);
        const ComPtr<Filter> sink = make_sample_sink(slot_);
        camera_.require(graph_->AddFilter(camera_.filter(), L"Camera"), "open");
        camera_.require(graph_->AddFilter(sink.Get(), L"Gobo"), "open");
        camera_.require(graph_->ConnectDirect(camera_.pin(), &sink->pin(), nullptr), "set the mode of");
        camera_.require(graph_.As(&control_), "open");
        camera_.require(graph_->QueryInterface(IID_IMediaEvent, &events_), "open");

        // A driver may answer with another format than the one asked for.
        AM_MEDIA_TYPE agreed{};
        camera_.require(sink->pin().ConnectionMediaType(&agreed), "set the mode of");
        const SampleLayout layout = layout_of(agreed).value();
        clear_media_type(agreed);
        mode_ = {layout.format.packing, layout.format.size,
                 layout.interval > 0 ? rate_of(layout.interval) : mode_.rate};
        format_ = layout.format;
        info_ = {.format = reader_.emplace(format_, options_).format(), .rate = mode_.rate};
    }

    ~Camera() override { control_->Stop(); }

    std::int64_t dropped() const override { return dropped_ + slot_->overwritten(); }

private:
    void start() override { camera_.require(control_->Run(), "start"); }

    std::optional<Frame> take() override {
        if (!slot_->take(sample_, poll_interval)) {
            check_events();
            return std::nullopt;
        }
        if (std::exchange(format_, sample_.format) != format_) reader_.emplace(format_, options_);
        std::optional<Frame> frame = (*reader_)(sample_.bytes);
        dropped_ += frame ? 0 : 1;
        return frame;
    }

    void check_events() const {
        LONG code = 0;
        LONG_PTR first = 0;
        LONG_PTR second = 0;
        while (events_->GetEvent(&code, &first, &second, 0) == S_OK) {
            events_->FreeEventParams(code, first, second);
            if (code == EC_DEVICE_LOST && second == 0) fail("{} has been unplugged", label(device_));
            if (code == EC_ERRORABORT) camera_.require(static_cast<HRESULT>(first), "read");
        }
    }

    win32::Apartment apartment_;
    std::optional<vcam::Reading> reading_;
    SourceOptions options_;
    CaptureDevice camera_;
    std::shared_ptr<SampleSlot> slot_ = std::make_shared<SampleSlot>();
    ComPtr<IGraphBuilder> graph_ = win32::create<IGraphBuilder>(CLSID_FilterGraph, "start DirectShow");
    ComPtr<IMediaControl> control_;
    ComPtr<IMediaEvent> events_;
    Sample sample_;
    RawFormat format_;
    std::optional<RawReader> reader_;
    std::int64_t dropped_ = 0;
};

/// Gobo Camera is the default where there is no other, as when a second Gobo records the first.
VideoDevice choose_camera(const VideoDevices& devices, const std::string& name) {
    const bool is_alone =
        name.empty() && !devices.empty() && std::ranges::all_of(devices, &VideoDevice::is_virtual);
    const VideoDevice device = is_alone ? readable(devices.front()) : choose_named_camera(devices, name);
    if (device.is_virtual && vcam::Feeding::exists()) {
        fail("{}{} would feed itself; plug a camera in, or try the input demo",
             is_alone ? "there is no camera, and " : "", device.name);
    }
    return device;
}

}  // namespace
}  // namespace dshow

Input camera_input(const std::string& name, const SourceOptions& options) {
    const VideoDevices first = list_video_devices();
    return recovering_camera<dshow::Camera>(dshow::choose_camera(first, name), first, options);
}

}  // namespace gobo
