#include <cstring>
#include <filesystem>

#include "conformer.hpp"
#include "device_choice.hpp"
#include "device_node.hpp"
#include "fail.hpp"
#include "raw_video.hpp"
#include "reconnecting_sink.hpp"

namespace gobo {
namespace v4l2 {
namespace {

constexpr auto output = V4L2_BUF_TYPE_VIDEO_OUTPUT;

/// v4l2loopback's own event, from 0.13 on. Its data begins with the number of readers.
constexpr std::uint32_t client_usage = V4L2_EVENT_PRIVATE_START + 0x08E00001;

/// The order of the steps in open() is the one that suits both 0.12 and 0.15.
class Vcam final : public Sink {
public:
    Vcam(std::string path, Matrix matrix, Warn warn)
        : path_(std::move(path)), matrix_(matrix), warn_(std::move(warn)) {}

    bool prefers_yuv() const override { return true; }
    int backlog() const override { return 1; }

    void open(const StreamInfo& info) override {
        // 0.12 would accept a second writer, and mix their frames; its capabilities are the only sign.
        node_.emplace(choose_vcam(list_video_devices(), path_).path);
        set_format(even_size(info.format.size));
        writer_.emplace(format_);
        bytes_.resize(size_of(format_));

        // This only tells readers what to expect.
        v4l2_streamparm stream{.type = output};
        stream.parm.output.timeperframe = {static_cast<std::uint32_t>(info.rate.den),
                                           static_cast<std::uint32_t>(info.rate.num)};
        node_->ask(VIDIOC_S_PARM, &stream);

        // Without this, 0.12 is left unusable when Gobo ends. 0.15 refuses it, and starts at the first write.
        int type = output;
        if (!node_->ask(VIDIOC_STREAMON, &type) && errno != EINVAL) node_->refuse("start");

        v4l2_event_subscription subscription{.type = client_usage, .flags = V4L2_EVENT_SUB_FL_SEND_INITIAL};
        if (node_->ask(VIDIOC_SUBSCRIBE_EVENT, &subscription)) reading_ = false;
        write_black();
    }

    std::string describe() const override {
        return fmt::format("virtual camera {}, {}x{} {} {} limited", node_ ? label(node_->device()) : path_,
                           format_.size.width, format_.size.height, packing_name(format_.packing),
                           matrix_ == Matrix::bt709 ? "bt709" : "bt601");
    }

    SinkStatus poll() override {
        for (v4l2_event event{}; reading_ && node_->ask(VIDIOC_DQEVENT, &event);) {
            std::uint32_t readers = 0;
            std::memcpy(&readers, event.u.data, sizeof readers);
            if (event.type == client_usage) reading_ = readers > 0;
        }
        return {.reading = reading_};
    }

    void write(const Frame& frame) override {
        (*writer_)(frame, bytes_);
        // One write is one frame. 0.12 rounds its own idea of the size up to a page.
        if (::write(node_->fd(), bytes_.data(), bytes_.size()) < 0) node_->refuse("write to");
    }

private:
    /// While a reader is attached, the device keeps the format that it has, and says so only in its answer.
    void set_format(Size size) {
        v4l2_format format{.type = output};
        v4l2_pix_format& pixels = format.fmt.pix;
        format_ = {.packing = Packing::yuyv, .size = size};
        pixels = {.width = static_cast<std::uint32_t>(size.width),
                  .height = static_cast<std::uint32_t>(size.height),
                  .pixelformat = fourcc_of(format_.packing),
                  .field = V4L2_FIELD_NONE,
                  .bytesperline = static_cast<std::uint32_t>(stride_of(format_)),
                  .sizeimage = static_cast<std::uint32_t>(size_of(format_)),
                  .colorspace = matrix_ == Matrix::bt709 ? V4L2_COLORSPACE_REC709 : V4L2_COLORSPACE_SRGB};
        node_->require(VIDIOC_S_FMT, &format, "set the format of");
        const std::optional<Packing> packing = packing_of(pixels.pixelformat);
        if (!packing || packing == Packing::mjpeg) {
            fail("a program holds {} in a format that Gobo cannot write; close it, and start Gobo first",
                 label(node_->device()));
        }
        format_ = {.packing = *packing,
                   .size = {static_cast<int>(pixels.width), static_cast<int>(pixels.height)}};
        format_.tags.matrix = matrix_;
        if (format_.size == size) return;
        warn_(
            fmt::format("{} stays at {}x{}, so the picture is scaled to fit; to change that, close its "
                        "readers and start Gobo again",
                        label(node_->device()), pixels.width, pixels.height));
    }

    /// Until a frame has been written, browsers do not list the device, and readers find an old picture.
    void write_black() {
        const Frame black =
            FramePool().make({.size = format_.size, .layout = Layout::yuv420, .tags = format_.tags});
        fill_black(black);
        write(black);
    }

    std::string path_;
    Matrix matrix_;
    Warn warn_;
    std::optional<Node> node_;
    RawFormat format_;
    std::optional<RawWriter> writer_;
    std::vector<std::uint8_t> bytes_;
    std::optional<bool> reading_;
};

}  // namespace
}  // namespace v4l2

std::string vcam_commands() {
    std::error_code missing;
    const bool loaded = std::filesystem::exists("/sys/module/v4l2loopback", missing);
    return fmt::format("{} && sudo modprobe v4l2loopback exclusive_caps=1 card_label=Gobo",
                       loaded ? "sudo modprobe -r v4l2loopback"
                              : "sudo apt install v4l2loopback-dkms linux-headers-$(uname -r)");
}

std::string set_vcam_installed(bool installed, const Warn& /*warn*/) {
    fail("on Linux the virtual camera is a kernel module; run: {}",
         installed ? vcam_commands() : "sudo modprobe -r v4l2loopback");
}

std::unique_ptr<Sink> make_vcam_sink(const std::string& name, Matrix matrix, const StopFlag& stop,
                                     const Warn& warn) {
    const VideoDevice device = v4l2::choose_vcam(list_video_devices(), name);
    if (device.is_unlisted) {
        warn(fmt::format("browsers will not list {}, which lacks exclusive_caps; mend it with: {}",
                         label(device), vcam_commands()));
    }
    return make_reconnecting_sink([=] { return std::make_unique<v4l2::Vcam>(device.path, matrix, warn); },
                                  label(device), ConnectWhen::at_open, stop, warn);
}

}  // namespace gobo
