#include "capture_device.hpp"

#include <dvdmedia.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "channel.hpp"
#include "fail.hpp"
#include "text.hpp"

namespace gobo {
namespace dshow {
namespace {

constexpr double units_in_second = 1e7;

std::optional<Packing> packing_of(const GUID& subtype) {
    if (subtype == MEDIASUBTYPE_RGB32 || subtype == MEDIASUBTYPE_ARGB32) return Packing::bgrx;
    if (subtype == MEDIASUBTYPE_RGB24) return Packing::bgr;
    // The others' first word is their four-letter code.
    const std::string_view code(reinterpret_cast<const char*>(&subtype.Data1), 4);
    constexpr std::array<std::pair<std::string_view, Packing>, 12> codes{{{"YUY2", Packing::yuyv},
                                                                          {"YUYV", Packing::yuyv},
                                                                          {"UYVY", Packing::uyvy},
                                                                          {"HDYC", Packing::uyvy},
                                                                          {"NV12", Packing::nv12},
                                                                          {"NV21", Packing::nv21},
                                                                          {"I420", Packing::i420},
                                                                          {"IYUV", Packing::i420},
                                                                          {"YV12", Packing::yv12},
                                                                          {"MJPG", Packing::mjpeg},
                                                                          {"Y800", Packing::grey},
                                                                          {"Y8  ", Packing::grey}}};
    for (const auto& [name, packing] : codes) {
        if (name == code) return packing;
    }
    return std::nullopt;
}

/// The second kind of header has the matrix and the range, as DXVA writes them.
void read_tags(const VIDEOINFOHEADER2& header, ColorTags& tags) {
    constexpr DWORD has_color_info = 0x80;
    if ((header.dwControlFlags & has_color_info) == 0) return;
    if ((header.dwControlFlags >> 15 & 7) == 1) tags.matrix = Matrix::bt709;
    if ((header.dwControlFlags >> 12 & 7) == 1) tags.range = Range::full;
}

struct Entry {
    VideoDevice device;
    ComPtr<IMoniker> moniker;
    bool is_software = false;
};

Entry entry_of(const ComPtr<IMoniker>& moniker) {
    Entry entry{.moniker = moniker};
    wchar_t* text = nullptr;
    moniker->GetDisplayName(nullptr, nullptr, &text);
    const win32::Owner<wchar_t*, CoTaskMemFree> owned(text);
    const std::string address = lower_case(win32::narrow(owned ? text : L""));
    ComPtr<IPropertyBag> properties;
    VARIANT name{};
    if (SUCCEEDED(moniker->BindToStorage(nullptr, nullptr, IID_PPV_ARGS(&properties))) &&
        SUCCEEDED(properties->Read(L"FriendlyName", &name, nullptr)) && name.vt == VT_BSTR) {
        entry.device.name = win32::narrow({name.bstrVal, SysStringLen(name.bstrVal)});
    }
    VariantClear(&name);
    // The address holds the socket, and is far too long to type. FNV-1a keeps this the same in every version.
    std::uint32_t digest = 2'166'136'261;
    for (const unsigned char letter : address) digest = (digest ^ letter) * 16'777'619;
    entry.device.bus = fmt::format("id-{:08x}", digest);
    entry.device.captures = true;
    entry.device.is_virtual = address.ends_with(lower_case(win32::narrow(vcam::camera_id_text)));
    entry.device.takes_output = entry.device.is_virtual && !vcam::Channel().open_feeder();
    entry.is_software = address.starts_with("@device:sw:");
    return entry;
}

/// Hardware comes before other programs' virtual cameras.
std::vector<Entry> entries() {
    ComPtr<IEnumMoniker> monikers;
    win32::create<ICreateDevEnum>(CLSID_SystemDeviceEnum, "list the cameras")
        ->CreateClassEnumerator(CLSID_VideoInputDeviceCategory, &monikers, 0);
    std::vector<Entry> found;
    for (ComPtr<IMoniker> moniker;
         monikers && monikers->Next(1, moniker.ReleaseAndGetAddressOf(), nullptr) == S_OK;)
        found.push_back(entry_of(moniker));
    std::ranges::stable_sort(found, {}, &Entry::is_software);
    return found;
}

}  // namespace

std::optional<SampleLayout> layout_of(const AM_MEDIA_TYPE& type) {
    const std::optional<Packing> packing = packing_of(type.subtype);
    if (!packing || type.majortype != MEDIATYPE_Video || type.pbFormat == nullptr) return std::nullopt;
    SampleLayout layout{{*packing}};
    BITMAPINFOHEADER picture{};
    if (type.formattype == FORMAT_VideoInfo && type.cbFormat >= sizeof(VIDEOINFOHEADER)) {
        picture = reinterpret_cast<const VIDEOINFOHEADER*>(type.pbFormat)->bmiHeader;
    } else if (type.formattype == FORMAT_VideoInfo2 && type.cbFormat >= sizeof(VIDEOINFOHEADER2)) {
        const auto& header = *reinterpret_cast<const VIDEOINFOHEADER2*>(type.pbFormat);
        picture = header.bmiHeader;
        read_tags(header, layout.format.tags);
    }
    const std::int64_t height = std::abs(std::int64_t{picture.biHeight});
    if (picture.biWidth < 1 || height < 1 || picture.biWidth > max_side || height > max_side)
        return std::nullopt;
    // Both kinds begin alike.
    layout.interval =
        std::max<REFERENCE_TIME>(reinterpret_cast<const VIDEOINFOHEADER*>(type.pbFormat)->AvgTimePerFrame, 0);
    layout.format.size = {picture.biWidth, static_cast<int>(height)};
    if (type.subtype.Data1 == MAKEFOURCC('H', 'D', 'Y', 'C')) layout.format.tags.matrix = Matrix::bt709;
    if (packing == Packing::bgr || packing == Packing::bgrx) {
        layout.format.stride = round_up(picture.biWidth * (packing == Packing::bgr ? 3 : 4), 4);
        layout.is_bottom_up = picture.biHeight > 0;
    }
    return layout;
}

Rate rate_of(REFERENCE_TIME interval) {
    if (interval <= 0) return {};
    const double fps = std::clamp(units_in_second / static_cast<double>(interval), 0.01, 1000.0);
    const auto whole = static_cast<int>(std::lround(fps));
    for (const Rate rate : {Rate{whole, 1}, Rate{whole * 1000, 1001}}) {
        if (std::abs(rate.fps() - fps) < 2e-4 * fps) return rate;
    }
    return {static_cast<int>(std::lround(fps * 100)), 100};
}

std::vector<VideoDevice> present_devices() {
    std::vector<VideoDevice> devices;
    std::ranges::transform(entries(), std::back_inserter(devices), &Entry::device);
    return devices;
}

CaptureDevice::CaptureDevice(const VideoDevice& device) : name_(device.name) {
    for (const Entry& entry : entries()) {
        if (entry.device.bus == device.bus && !filter_) bind(*entry.moniker.Get());
    }
    if (!filter_) fail("{} is gone", name_);
}

CaptureDevice::CaptureDevice(IMoniker& moniker, std::string name) : name_(std::move(name)) {
    bind(moniker);
}

void CaptureDevice::bind(IMoniker& moniker) {
    require(moniker.BindToObject(nullptr, nullptr, IID_PPV_ARGS(&filter_)), "open");
    ComPtr<IEnumPins> pins;
    require(filter_->EnumPins(&pins), "open");
    // The capture pin, or else the first other that gives video.
    for (ComPtr<IPin> pin; pins->Next(1, pin.ReleaseAndGetAddressOf(), nullptr) == S_OK;) {
        PIN_DIRECTION direction = PINDIR_INPUT;
        ComPtr<IAMStreamConfig> config;
        ComPtr<IKsPropertySet> properties;
        AM_MEDIA_TYPE* given = nullptr;
        pin->QueryDirection(&direction);
        if (direction != PINDIR_OUTPUT || FAILED(pin.As(&config))) continue;
        if (const MediaType type(SUCCEEDED(config->GetFormat(&given)) ? given : nullptr);
            type && type->majortype != MEDIATYPE_Video)
            continue;
        GUID category{};
        DWORD size = 0;
        if (SUCCEEDED(pin->QueryInterface(IID_IKsPropertySet, &properties)))
            properties->Get(AMPROPSETID_Pin, AMPROPERTY_PIN_CATEGORY, nullptr, 0, &category, sizeof category,
                            &size);
        if (pin_ && category != PIN_CATEGORY_CAPTURE) continue;
        pin_ = pin;
        config_ = config;
        if (category == PIN_CATEGORY_CAPTURE) return;
    }
    if (!pin_) fail("{} gives no video", name_);
}

/// A range of rates is listed as its two ends and the usual rates between them.
std::vector<CaptureDevice::Capability> CaptureDevice::capabilities() const {
    int count = 0;
    int size = 0;
    require(config_->GetNumberOfCapabilities(&count, &size), "ask for the modes of");
    std::vector<Capability> found;
    for (int index = 0; size == sizeof(VIDEO_STREAM_CONFIG_CAPS) && index < count; ++index) {
        AM_MEDIA_TYPE* given = nullptr;
        VIDEO_STREAM_CONFIG_CAPS range{};
        const MediaType type(
            config_->GetStreamCaps(index, &given, reinterpret_cast<BYTE*>(&range)) == S_OK ? given : nullptr);
        const std::optional<SampleLayout> layout = type ? layout_of(*type) : std::nullopt;
        if (!layout) continue;
        std::set<REFERENCE_TIME> intervals{layout->interval, range.MinFrameInterval, range.MaxFrameInterval};
        for (const int fps : {10, 15, 20, 24, 25, 30, 50, 60}) {
            const REFERENCE_TIME interval = 10'000'000 / fps;
            if (interval > range.MinFrameInterval && interval < range.MaxFrameInterval)
                intervals.insert(interval);
        }
        if (*intervals.rbegin() > 0) intervals.erase(intervals.begin(), intervals.upper_bound(0));
        for (const REFERENCE_TIME interval : intervals) {
            MediaType own(new_media_type(*type));
            if (!own) throw std::bad_alloc();
            reinterpret_cast<VIDEOINFOHEADER*>(own->pbFormat)->AvgTimePerFrame = interval;
            found.push_back(
                {{layout->format.packing, layout->format.size, rate_of(interval)}, std::move(own)});
        }
    }
    return found;
}

std::vector<CameraMode> CaptureDevice::modes() const {
    std::vector<CameraMode> modes;
    for (const Capability& capability : capabilities()) {
        if (std::ranges::count(modes, capability.mode) == 0) modes.push_back(capability.mode);
    }
    return modes;
}

/// A camera may list a mode twice, and only the second kind of header says what its colours mean. One that
/// takes neither keeps the mode that it has.
void CaptureDevice::set_mode(const CameraMode& mode) const {
    std::vector<Capability> all = capabilities();
    std::ranges::stable_partition(
        all, [](const Capability& capability) { return capability.type->formattype == FORMAT_VideoInfo2; });
    for (const Capability& capability : all) {
        if (capability.mode == mode && SUCCEEDED(config_->SetFormat(capability.type.get()))) return;
    }
}

void CaptureDevice::require(HRESULT result, std::string_view doing) const {
    if (SUCCEEDED(result)) return;
    if (result == E_ACCESSDENIED)
        fail("Windows keeps {} from Gobo; allow desktop apps in Settings, Privacy, Camera", name_);
    if (result == HRESULT_FROM_WIN32(ERROR_NO_SYSTEM_RESOURCES) ||
        result == HRESULT_FROM_WIN32(ERROR_SHARING_VIOLATION))
        fail("{} is in use by another program; close that, or have it read Gobo Camera", name_);
    fail("cannot {} {}: {}", doing, name_, win32::error_text(result));
}

}  // namespace dshow

std::vector<VideoDevice> list_video_devices() {
    const win32::Apartment apartment;
    std::vector<VideoDevice> devices;
    for (const dshow::Entry& entry : dshow::entries()) {
        VideoDevice& device = devices.emplace_back(entry.device);
        try {
            device.modes = dshow::CaptureDevice(*entry.moniker.Get(), device.name).modes();
        } catch (const Error& error) {
            device.problem = error.what();
        }
    }
    return devices;
}

}  // namespace gobo
