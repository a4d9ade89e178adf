#include <poll.h>

#include "camera_source.hpp"
#include "device_choice.hpp"
#include "device_node.hpp"
#include "fail.hpp"
#include "mapping.hpp"
#include "raw_video.hpp"

namespace gobo {
namespace v4l2 {
namespace {

using namespace std::chrono_literals;

constexpr auto capture = V4L2_BUF_TYPE_VIDEO_CAPTURE;
constexpr unsigned buffer_count = 4;

ColorTags tags_of(const v4l2_pix_format& format) {
    const bool extended = format.priv == V4L2_PIX_FMT_PRIV_MAGIC;
    std::uint32_t encoding = extended ? format.ycbcr_enc : 0;
    std::uint32_t range = extended ? format.quantization : 0;
    if (encoding == V4L2_YCBCR_ENC_DEFAULT) encoding = V4L2_MAP_YCBCR_ENC_DEFAULT(format.colorspace);
    if (range == V4L2_QUANTIZATION_DEFAULT)
        range = V4L2_MAP_QUANTIZATION_DEFAULT(false, format.colorspace, encoding);
    ColorTags tags{.matrix = Matrix::bt601,
                   .range = range == V4L2_QUANTIZATION_FULL_RANGE ? Range::full : Range::limited};
    if (encoding == V4L2_YCBCR_ENC_709 || encoding == V4L2_YCBCR_ENC_XV709) tags.matrix = Matrix::bt709;
    if (encoding == V4L2_YCBCR_ENC_BT2020) tags.matrix = Matrix::bt2020;
    return tags;
}

class Camera final : public CameraSource {
public:
    Camera(const VideoDevice& device, const SourceOptions& options, const StopFlag& stop)
        : CameraSource(device, options, stop), node_(device.path) {
        if (node_.device().name != device.name || node_.device().bus != device.bus)
            fail("{} is gone", label(device));
        reader_.emplace(set_format(), options);
        set_rate();
        map_buffers();
        info_ = {.format = reader_->format(), .rate = mode_.rate};
    }

    std::int64_t dropped() const override { return dropped_; }

private:
    /// A driver may answer with another format than the one asked for.
    RawFormat set_format() {
        v4l2_format format{.type = capture};
        v4l2_pix_format& pixels = format.fmt.pix;
        pixels = {.width = static_cast<std::uint32_t>(mode_.size.width),
                  .height = static_cast<std::uint32_t>(mode_.size.height),
                  .pixelformat = offered_fourcc()};
        node_.require(VIDIOC_S_FMT, &format, "set the mode of");
        const std::optional<Packing> packing = packing_of(pixels.pixelformat);
        if (!packing)
            fail("{} will not give {}; try another --size", label(node_.device()), gobo::describe(mode_));
        mode_.packing = *packing;
        mode_.size = {static_cast<int>(pixels.width), static_cast<int>(pixels.height)};
        return {*packing, mode_.size, static_cast<int>(pixels.bytesperline), tags_of(pixels)};
    }

    std::uint32_t offered_fourcc() const {
        for (v4l2_fmtdesc entry{.type = capture}; node_.ask(VIDIOC_ENUM_FMT, &entry); ++entry.index) {
            if (packing_of(entry.pixelformat) == mode_.packing) return entry.pixelformat;
        }
        return fourcc_of(mode_.packing);
    }

    void set_rate() {
        v4l2_streamparm stream{.type = capture};
        v4l2_fract& interval = stream.parm.capture.timeperframe;
        interval = {static_cast<std::uint32_t>(mode_.rate.den), static_cast<std::uint32_t>(mode_.rate.num)};
        // A virtual camera's rate is its writer's to set.
        if (!node_.ask(node_.device().is_virtual ? VIDIOC_G_PARM : VIDIOC_S_PARM, &stream)) return;
        const Rate rate{static_cast<int>(interval.denominator), static_cast<int>(interval.numerator)};
        if (rate.num > 0 && rate.den > 0) mode_.rate = rate;
    }

    void map_buffers() {
        v4l2_requestbuffers request{.count = buffer_count, .type = capture, .memory = V4L2_MEMORY_MMAP};
        node_.require(VIDIOC_REQBUFS, &request, "get buffers from");
        for (std::uint32_t index = 0; index < request.count; ++index) {
            v4l2_buffer buffer{.index = index, .type = capture, .memory = V4L2_MEMORY_MMAP};
            node_.require(VIDIOC_QUERYBUF, &buffer, "get buffers from");
            buffers_.emplace_back(node_.fd(), buffer.length, buffer.m.offset);
        }
    }

    void start() override {
        for (std::uint32_t index = 0; index < buffers_.size(); ++index) {
            v4l2_buffer buffer{.index = index, .type = capture, .memory = V4L2_MEMORY_MMAP};
            node_.require(VIDIOC_QBUF, &buffer, "start");
        }
        int type = capture;
        node_.require(VIDIOC_STREAMON, &type, "start");
    }

    std::optional<v4l2_buffer> dequeue() const {
        v4l2_buffer buffer{.type = capture, .memory = V4L2_MEMORY_MMAP};
        if (node_.ask(VIDIOC_DQBUF, &buffer)) return buffer;
        if (errno != EAGAIN) node_.refuse("read");
        return std::nullopt;
    }

    std::optional<Frame> take() override {
        pollfd wait{.fd = node_.fd(), .events = POLLIN};
        if (poll(&wait, 1, poll_interval.count()) < 1) return std::nullopt;
        std::optional<v4l2_buffer> newest = dequeue();
        if (!newest) {
            // Some drivers say that they are ready when they have stopped.
            std::this_thread::sleep_for(2ms);
            return std::nullopt;
        }
        for (std::size_t left = buffers_.size(); left > 1; --left) {
            const std::optional<v4l2_buffer> newer = dequeue();
            if (!newer) break;
            node_.require(VIDIOC_QBUF, &*newest, "read");
            newest = newer;
            ++dropped_;
        }
        std::optional<Frame> frame;
        if ((newest->flags & V4L2_BUF_FLAG_ERROR) == 0) {
            const std::span<const std::uint8_t> bytes = buffers_.at(newest->index).bytes();
            frame = (*reader_)(bytes.first(std::min<std::size_t>(bytes.size(), newest->bytesused)));
        }
        dropped_ += frame ? 0 : 1;
        node_.require(VIDIOC_QBUF, &*newest, "read");
        return frame;
    }

    Node node_;
    std::optional<RawReader> reader_;
    std::vector<Mapping> buffers_;
    std::int64_t dropped_ = 0;
};

}  // namespace
}  // namespace v4l2

Input camera_input(const std::string& name, const SourceOptions& options) {
    const std::vector<VideoDevice> first = list_video_devices();
    return recovering_camera<v4l2::Camera>(v4l2::choose_camera(first, name), first, options);
}

}  // namespace gobo
