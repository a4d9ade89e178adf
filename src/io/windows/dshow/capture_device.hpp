#pragma once

#include <optional>

#include "cameras.hpp"
#include "one_pin.hpp"
#include "win32.hpp"

// Cameras as DirectShow has them. The calling thread needs an Apartment.

namespace gobo::dshow {

/// How the samples of a media type lie in memory.
struct SampleLayout {
    RawFormat format;
    bool is_bottom_up = false;
    /// The time of a frame, in units of 100 ns; 0 if it is not stated.
    REFERENCE_TIME interval = 0;
};

/// Nothing for a type that Gobo does not read.
std::optional<SampleLayout> layout_of(const AM_MEDIA_TYPE& type);

/// The usual rate that is nearest, since a thirtieth of a second is no whole number of units.
Rate rate_of(REFERENCE_TIME interval);

/// A camera that is open, with its light off.
class CaptureDevice {
public:
    /// Throws, with the remedy, if it is gone or will not open.
    explicit CaptureDevice(const VideoDevice& device);
    CaptureDevice(IMoniker& moniker, std::string name);

    IBaseFilter* filter() const { return filter_.Get(); }
    IPin* pin() const { return pin_.Get(); }

    std::vector<CameraMode> modes() const;

    /// It must be one of modes().
    void set_mode(const CameraMode& mode) const;

    /// Throws, with the remedy, if a call has failed.
    void require(HRESULT result, std::string_view doing) const;

private:
    struct Capability {
        CameraMode mode;
        MediaType type;
    };

    void bind(IMoniker& moniker);
    std::vector<Capability> capabilities() const;

    std::string name_;
    ComPtr<IBaseFilter> filter_;
    ComPtr<IPin> pin_;
    ComPtr<IAMStreamConfig> config_;
};

/// Those that are plugged in, with no modes; this opens none of them.
std::vector<VideoDevice> present_devices();

}  // namespace gobo::dshow
