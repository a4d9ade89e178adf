#include "device_node.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <array>

#include "fail.hpp"

namespace gobo::v4l2 {
namespace {

constexpr unsigned video_major = 81;

/// The first for a packing is the one that is asked for.
constexpr std::array<std::pair<Packing, std::uint32_t>, 15> fourccs{{
    {Packing::i420, V4L2_PIX_FMT_YUV420},
    {Packing::yv12, V4L2_PIX_FMT_YVU420},
    {Packing::nv12, V4L2_PIX_FMT_NV12},
    {Packing::nv21, V4L2_PIX_FMT_NV21},
    {Packing::yuyv, V4L2_PIX_FMT_YUYV},
    {Packing::uyvy, V4L2_PIX_FMT_UYVY},
    {Packing::rgbx, V4L2_PIX_FMT_RGBX32},
    {Packing::bgrx, V4L2_PIX_FMT_XBGR32},
    {Packing::bgrx, V4L2_PIX_FMT_BGR32},
    {Packing::bgrx, V4L2_PIX_FMT_ABGR32},
    {Packing::rgb, V4L2_PIX_FMT_RGB24},
    {Packing::bgr, V4L2_PIX_FMT_BGR24},
    {Packing::grey, V4L2_PIX_FMT_GREY},
    {Packing::mjpeg, V4L2_PIX_FMT_MJPEG},
    {Packing::mjpeg, V4L2_PIX_FMT_JPEG},
}};

std::string text_of(std::span<const std::uint8_t> field) {
    return {field.begin(), std::ranges::find(field, 0)};
}

}  // namespace

VideoDevice device_of(const std::string& path, const v4l2_capability& about) {
    VideoDevice device{.path = path};
    const std::uint32_t abilities =
        (about.capabilities & V4L2_CAP_DEVICE_CAPS) != 0 ? about.device_caps : about.capabilities;
    device.name = text_of(about.card);
    device.bus = text_of(about.bus_info);
    device.is_virtual = text_of(about.driver) == "v4l2 loopback";
    // A node of a media controller, as Intel's IPU6 has dozens of, lists formats but cannot stream alone.
    // This is V4L2_CAP_IO_MC, which headers before Linux 5.8 lack.
    constexpr std::uint32_t needs_controller = 0x20000000;
    device.captures = (abilities & V4L2_CAP_VIDEO_CAPTURE) != 0 && (abilities & needs_controller) == 0;
    device.takes_output = (abilities & V4L2_CAP_VIDEO_OUTPUT) != 0;
    device.is_unlisted = device.captures && device.takes_output;
    return device;
}

Node::Node(const std::string& path) : device_{.path = path} {
    // Opening some other device can be enough to set it going.
    struct stat status{};
    if (stat(path.c_str(), &status) != 0)
        fail("cannot open {}: {}; gobo devices lists what there is", path, errno_text());
    if (!S_ISCHR(status.st_mode) || major(status.st_rdev) != video_major) {
        fail("{} is not a video device; gobo devices lists what there is", path);
    }
    const int fd = open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0 && errno == EACCES) {
        fail("you may not open {}; run: sudo usermod -aG video $USER, and log in again", path);
    }
    if (fd < 0) fail("cannot open {}: {}", path, errno_text());
    fd_ = Descriptor(fd);

    v4l2_capability about{};
    if (!ask(VIDIOC_QUERYCAP, &about)) fail("cannot query {}: {}", path, errno_text());
    device_ = device_of(path, about);
}

bool Node::ask(unsigned long request, void* argument) const {
    while (ioctl(fd(), request, argument) != 0) {
        if (errno != EINTR) return false;
    }
    return true;
}

void Node::require(unsigned long request, void* argument, std::string_view action) const {
    if (!ask(request, argument)) refuse(action);
}

void Node::refuse(std::string_view action) const {
    const int code = errno;
    if (code == EBUSY)
        fail("{} is in use by another program; fuser -v {} names it", label(device_), device_.path);
    if (code == ENODEV) fail("{} has been unplugged", label(device_));
    fail("cannot {} {}: {}", action, label(device_), errno_text(code));
}

std::uint32_t fourcc_of(Packing packing) {
    const auto* found = std::ranges::find(fourccs, packing, &std::pair<Packing, std::uint32_t>::first);
    return found != fourccs.end() ? found->second : 0;
}

std::optional<Packing> packing_of(std::uint32_t fourcc) {
    const auto* found = std::ranges::find(fourccs, fourcc, &std::pair<Packing, std::uint32_t>::second);
    return found != fourccs.end() ? std::optional(found->first) : std::nullopt;
}

}  // namespace gobo::v4l2
