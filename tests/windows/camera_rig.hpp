#pragma once

#include <gmock/gmock.h>

#include "cameras.hpp"
#include "channel.hpp"
#include "frames.hpp"
#include "sample_sink.hpp"

namespace gobo::test {

/// Gobo Camera, which must be installed, in a graph as any program would build it.
struct Viewer {
    /// With no subtype, it takes the first that is offered.
    explicit Viewer(const GUID& subtype = GUID_NULL, Size size = {320, 240}) {
        graph->AddFilter(filter.Get(), L"Camera");
        graph->AddFilter(sink.Get(), L"Sink");
        win32::check(filter->FindPin(L"Capture", &pin), "find the pin");
        win32::check(pin.As(&config), "find its modes");
        if (subtype != GUID_NULL)
            win32::check(config->SetFormat(type_of(subtype, size).get()), "set its mode");
        win32::check(graph->ConnectDirect(pin.Get(), &sink->pin(), nullptr), "connect it");
        graph.As(&control);
    }
    ~Viewer() { control->Stop(); }
    Viewer(const Viewer&) = delete;
    Viewer& operator=(const Viewer&) = delete;

    dshow::MediaType type_of(const GUID& subtype, Size size) const {
        AM_MEDIA_TYPE* type = nullptr;
        config->GetFormat(&type);
        type->subtype = subtype;
        BITMAPINFOHEADER& picture = reinterpret_cast<VIDEOINFOHEADER*>(type->pbFormat)->bmiHeader;
        picture.biWidth = size.width;
        picture.biHeight = size.height;
        return dshow::MediaType(type);
    }

    /// Empty if none comes.
    dshow::Sample next() const {
        control->Run();
        dshow::Sample sample;
        slot->take(sample, std::chrono::seconds(60));
        return sample;
    }

    win32::Apartment apartment;
    win32::ComPtr<IGraphBuilder> graph = win32::create<IGraphBuilder>(CLSID_FilterGraph, "make a graph");
    win32::ComPtr<IBaseFilter> filter = win32::create<IBaseFilter>(vcam::camera_id, "make Gobo Camera");
    std::shared_ptr<dshow::SampleSlot> slot = std::make_shared<dshow::SampleSlot>();
    win32::ComPtr<dshow::Filter> sink = dshow::make_sample_sink(slot);
    win32::ComPtr<IPin> pin;
    win32::ComPtr<IAMStreamConfig> config;
    win32::ComPtr<IMediaControl> control;
};

inline std::unique_ptr<Sink> feed_camera(Size size, Rate rate = {}) {
    static const StopFlag stop = false;
    auto sink = make_vcam_sink("", Matrix::bt601, stop, {});
    sink->open({.format = {.size = size}, .rate = rate});
    return sink;
}

}  // namespace gobo::test
