#include <algorithm>
#include <filesystem>
#include <fstream>

#include "device_node.hpp"
#include "gobo/error.hpp"
#include "sequence_pattern.hpp"

namespace gobo {
namespace v4l2 {
namespace {

/// A driver that takes a whole range is listed with the usual values in it.
constexpr std::array<Size, 6> usual_sizes{
    {{640, 360}, {640, 480}, {960, 540}, {1280, 720}, {1920, 1080}, {3840, 2160}}};
constexpr std::array usual_rates{15, 24, 25, 30, 50, 60};

Size size_from(std::uint32_t width, std::uint32_t height) {
    return {static_cast<int>(width), static_cast<int>(height)};
}

Rate rate_from(v4l2_fract interval) {
    return {static_cast<int>(interval.denominator), static_cast<int>(interval.numerator)};
}

std::vector<Size> sizes_of(const Node& node, std::uint32_t fourcc) {
    std::vector<Size> sizes;
    for (v4l2_frmsizeenum entry{.pixel_format = fourcc}; node.ask(VIDIOC_ENUM_FRAMESIZES, &entry);
         ++entry.index) {
        if (entry.type == V4L2_FRMSIZE_TYPE_DISCRETE) {
            sizes.push_back(size_from(entry.discrete.width, entry.discrete.height));
            continue;
        }
        const Size least = size_from(entry.stepwise.min_width, entry.stepwise.min_height);
        const Size most = size_from(entry.stepwise.max_width, entry.stepwise.max_height);
        for (const Size size : usual_sizes) {
            sizes.push_back({std::min(std::max(size.width, least.width), most.width),
                             std::min(std::max(size.height, least.height), most.height)});
        }
        break;
    }
    // A capture card has only the size of its signal.
    if (v4l2_format now{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE}; sizes.empty() && node.ask(VIDIOC_G_FMT, &now)) {
        sizes.push_back(size_from(now.fmt.pix.width, now.fmt.pix.height));
    }
    std::erase_if(sizes, [](Size size) { return size.width < 1 || size.height < 1; });
    return sizes;
}

std::vector<Rate> rates_of(const Node& node, std::uint32_t fourcc, Size size) {
    std::vector<Rate> rates;
    v4l2_frmivalenum entry{.pixel_format = fourcc,
                           .width = static_cast<std::uint32_t>(size.width),
                           .height = static_cast<std::uint32_t>(size.height)};
    for (; node.ask(VIDIOC_ENUM_FRAMEINTERVALS, &entry); ++entry.index) {
        if (entry.type == V4L2_FRMIVAL_TYPE_DISCRETE) {
            rates.push_back(rate_from(entry.discrete));
            continue;
        }
        for (const int fps : usual_rates) {
            if (fps >= rate_from(entry.stepwise.max).fps() && fps <= rate_from(entry.stepwise.min).fps())
                rates.push_back({fps});
        }
        if (rates.empty()) rates.push_back(rate_from(entry.stepwise.min));
        break;
    }
    std::erase_if(rates, [](Rate rate) { return rate.num < 1 || rate.den < 1; });
    if (rates.empty()) rates.emplace_back();
    return rates;
}

/// What sysfs tells anyone of a device that they cannot open.
VideoDevice from_outside(const std::filesystem::path& path, const std::string& problem) {
    const std::filesystem::path folder = "/sys/class/video4linux" / path.filename();
    VideoDevice device{.path = path, .problem = problem};
    std::getline(std::ifstream(folder / "name"), device.name);
    std::error_code missing;
    device.is_virtual = std::filesystem::exists(folder / "max_openers", missing);
    return device;
}

}  // namespace

std::vector<CameraMode> modes_of(const Node& node) {
    std::vector<CameraMode> modes;
    for (v4l2_fmtdesc entry{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE}; node.ask(VIDIOC_ENUM_FMT, &entry);
         ++entry.index) {
        const std::optional<Packing> packing = packing_of(entry.pixelformat);
        if (!packing) continue;
        for (const Size size : sizes_of(node, entry.pixelformat)) {
            for (const Rate rate : rates_of(node, entry.pixelformat, size)) {
                const CameraMode mode{*packing, size, rate};
                if (std::ranges::count(modes, mode) == 0) modes.push_back(mode);
            }
        }
    }
    return modes;
}

}  // namespace v4l2

std::vector<VideoDevice> list_video_devices() {
    const SequencePattern files = *SequencePattern::parse("/dev/video%d");
    std::vector<VideoDevice> devices;
    for (const std::int64_t number : files.existing()) {
        try {
            const v4l2::Node node(files.path_of(number));
            VideoDevice device = node.device();
            if (device.captures) device.modes = v4l2::modes_of(node);
            // The rest are codecs, which do both, a media controller's nodes, and those that carry metadata.
            if (device.is_virtual || (device.captures && !device.takes_output))
                devices.push_back(std::move(device));
        } catch (const Error& error) {
            devices.push_back(v4l2::from_outside(files.path_of(number), error.what()));
        }
    }
    return devices;
}

}  // namespace gobo
