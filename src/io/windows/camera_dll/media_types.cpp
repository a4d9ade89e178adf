#include "media_types.hpp"

#include <algorithm>
#include <climits>

namespace gobo::vcam {
namespace {

DWORD compression_of(Pixels pixels) {
    constexpr std::array<DWORD, pixels_count> codes{MAKEFOURCC('Y', 'U', 'Y', '2'),
                                                    MAKEFOURCC('N', 'V', '1', '2'),
                                                    MAKEFOURCC('I', '4', '2', '0'), BI_RGB, BI_RGB};
    return codes[static_cast<int>(pixels)];
}

/// The GUIDs of YUV formats differ only in their first word, which is the four-letter code.
GUID subtype_of(Pixels pixels) {
    if (pixels == Pixels::rgb32) return MEDIASUBTYPE_RGB32;
    if (pixels == Pixels::rgb24) return MEDIASUBTYPE_RGB24;
    GUID subtype = MEDIASUBTYPE_YUY2;
    subtype.Data1 = compression_of(pixels);
    return subtype;
}

LONG bit_rate(const Mode& mode, REFERENCE_TIME interval) {
    return static_cast<LONG>(
        std::min<std::int64_t>(std::int64_t{80'000'000} * mode.sample_bytes() / interval, LONG_MAX));
}

}  // namespace

Modes::Modes(const Channel& channel) {
    if (const win32::SharedMemory feeder = channel.open_feeder()) {
        const FeedFormat offer = snapshot(*reinterpret_cast<const FeedFormat*>(feeder.bytes().data()));
        if (const FrameRequest own{offer.width, offer.height}; own.is_valid()) {
            sizes_[count_++] = own;
            interval_ = std::clamp<REFERENCE_TIME>(offer.interval, shortest_interval, longest_interval);
        }
    }
    constexpr std::array<FrameRequest, 8> common{{{1280, 720},
                                                  {1920, 1080},
                                                  {960, 540},
                                                  {640, 480},
                                                  {640, 360},
                                                  {320, 240},
                                                  {2560, 1440},
                                                  {3840, 2160}}};
    for (const FrameRequest& size : common) {
        if (size != sizes_[0]) sizes_[count_++] = size;
    }
}

Mode Modes::operator[](ULONG index) const {
    Mode mode{sizes_[index / pixels_count], interval_};
    mode.request.pixels = static_cast<Pixels>(index % pixels_count);
    return mode;
}

AM_MEDIA_TYPE* new_type_of(const Mode& mode) {
    VIDEOINFOHEADER header{.dwBitRate = static_cast<DWORD>(bit_rate(mode, mode.interval)),
                           .AvgTimePerFrame = mode.interval,
                           .bmiHeader = {.biSize = sizeof(BITMAPINFOHEADER),
                                         .biWidth = static_cast<LONG>(mode.request.width),
                                         .biHeight = static_cast<LONG>(mode.request.height),
                                         .biPlanes = 1,
                                         .biBitCount = static_cast<WORD>(bits_of(mode.request.pixels)),
                                         .biCompression = compression_of(mode.request.pixels),
                                         .biSizeImage = static_cast<DWORD>(mode.sample_bytes())}};
    return dshow::new_media_type({.majortype = MEDIATYPE_Video,
                                  .subtype = subtype_of(mode.request.pixels),
                                  .bFixedSizeSamples = TRUE,
                                  .lSampleSize = header.bmiHeader.biSizeImage,
                                  .formattype = FORMAT_VideoInfo,
                                  .cbFormat = sizeof header,
                                  .pbFormat = reinterpret_cast<BYTE*>(&header)});
}

VIDEO_STREAM_CONFIG_CAPS capabilities_of(const Mode& mode) {
    const SIZE size{static_cast<LONG>(mode.request.width), static_cast<LONG>(mode.request.height)};
    // Programs that take the fastest rate on offer should get one that suits a call.
    const REFERENCE_TIME shortest = std::min<REFERENCE_TIME>(166'666, mode.interval);
    return {.guid = FORMAT_VideoInfo,
            .InputSize = size,
            .MinCroppingSize = size,
            .MaxCroppingSize = size,
            .CropGranularityX = 1,
            .CropGranularityY = 1,
            .MinOutputSize = size,
            .MaxOutputSize = size,
            .OutputGranularityX = 1,
            .OutputGranularityY = 1,
            .MinFrameInterval = shortest,
            .MaxFrameInterval = longest_interval,
            .MinBitsPerSecond = bit_rate(mode, longest_interval),
            .MaxBitsPerSecond = bit_rate(mode, shortest)};
}

std::optional<Mode> mode_of(const AM_MEDIA_TYPE& type) {
    if (type.majortype != MEDIATYPE_Video || type.formattype != FORMAT_VideoInfo ||
        type.pbFormat == nullptr || type.cbFormat < sizeof(VIDEOINFOHEADER)) {
        return std::nullopt;
    }
    const auto& header = *reinterpret_cast<const VIDEOINFOHEADER*>(type.pbFormat);
    const BITMAPINFOHEADER& picture = header.bmiHeader;
    Mode mode{{static_cast<std::uint32_t>(picture.biWidth), static_cast<std::uint32_t>(picture.biHeight)}};
    if (header.AvgTimePerFrame > 0)
        mode.interval = std::clamp(header.AvgTimePerFrame, shortest_interval, longest_interval);
    // A renderer asks for padded rows by a target that is narrower than the picture.
    const RECT whole{0, 0, picture.biWidth, picture.biHeight};
    if (IsRectEmpty(&header.rcTarget) == FALSE && EqualRect(&header.rcTarget, &whole) == FALSE)
        return std::nullopt;
    for (int pixels = 0; pixels < pixels_count; ++pixels) {
        mode.request.pixels = static_cast<Pixels>(pixels);
        if (type.subtype == subtype_of(mode.request.pixels) && mode.request.is_valid()) return mode;
    }
    return std::nullopt;
}

}  // namespace gobo::vcam
