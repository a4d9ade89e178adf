#include "mjpeg_decoder.hpp"

#include <turbojpeg.h>

#include "container.hpp"
#include "fail.hpp"
#include "pixels.hpp"

namespace gobo::media {

MjpegDecoder::MjpegDecoder() : turbojpeg_(allocated(tjInitDecompress()), tjDestroy) {
    const AVCodec* codec = avcodec_find_decoder(AV_CODEC_ID_MJPEG);
    if (codec == nullptr) fail("this FFmpeg has no MJPEG decoder; install a full build");
    codec_.reset(allocated(avcodec_alloc_context3(codec)));
    codec_->max_pixels = decoder_pixel_limit;
    check(avcodec_open2(codec_.get(), codec, nullptr), "decode MJPEG");
}

AvFrame MjpegDecoder::operator()(std::span<const std::uint8_t> bytes) {
    if (bytes.empty()) return nullptr;
    AvFrame frame = with_turbojpeg(bytes);
    return frame ? std::move(frame) : with_ffmpeg(bytes);
}

AvFrame MjpegDecoder::with_ffmpeg(std::span<const std::uint8_t> bytes) {
    // FFmpeg makes its own padded copy of a packet that has no buffer.
    const AvPacket packet = new_packet();
    packet->data = const_cast<std::uint8_t*>(bytes.data());
    packet->size = static_cast<int>(bytes.size());
    AvFrame frame = new_frame();
    if (avcodec_send_packet(codec_.get(), packet.get()) < 0 ||
        avcodec_receive_frame(codec_.get(), frame.get()) < 0)
        return nullptr;

    const AVPixelFormat pixels = without_range(static_cast<AVPixelFormat>(frame->format));
    const AVRational aspect = frame->sample_aspect_ratio;
    plain_.reset();
    if ((pixels == AV_PIX_FMT_YUV422P || pixels == AV_PIX_FMT_YUV420P) &&
        frame->color_range == AVCOL_RANGE_JPEG && frame->width % 2 == 0 && frame->height % 2 == 0 &&
        (aspect.num == 0 || aspect.num == aspect.den)) {
        plain_ = {.size = {frame->width, frame->height},
                  .layout = nearest_layout(pixels),
                  .tags = {.matrix = Matrix::bt601}};
    }
    return frame;
}

AvFrame MjpegDecoder::with_turbojpeg(std::span<const std::uint8_t> bytes) {
    Size size;
    int sampling = 0;
    int colors = 0;
    if (!plain_ ||
        tjDecompressHeader3(turbojpeg_.get(), bytes.data(), bytes.size(), &size.width, &size.height,
                            &sampling, &colors) != 0 ||
        size != plain_->size || colors != TJCS_YCbCr ||
        sampling != (plain_->layout == Layout::yuv420 ? TJSAMP_420 : TJSAMP_422))
        return nullptr;
    const Frame frame = frames_.make(*plain_);
    std::array<std::uint8_t*, 3> planes{};
    std::array<int, 3> strides{};
    for (int plane = 0; plane < 3; ++plane) {
        planes.at(plane) = frame.planes.at(plane).data;
        strides.at(plane) = static_cast<int>(frame.planes.at(plane).stride);
    }
    const int failed = tjDecompressToYUVPlanes(turbojpeg_.get(), bytes.data(), bytes.size(), planes.data(),
                                               size.width, strides.data(), size.height, TJFLAG_STOPONWARNING);
    return failed != 0 ? nullptr : wrap(frame);
}

}  // namespace gobo::media
