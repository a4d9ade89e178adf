#include "raw_video.hpp"

extern "C" {
#include <libavutil/imgutils.h>
#include <libswscale/swscale.h>
}

#include <algorithm>

#include "conformer.hpp"
#include "convert.hpp"
#include "fail.hpp"
#include "media.hpp"
#include "mjpeg_decoder.hpp"
#include "normalizer.hpp"
#include "pack.hpp"
#include "pixels.hpp"
#include "rgb_rows.hpp"

namespace gobo {
namespace media {

AVPixelFormat pixels_of(Packing packing) {
    constexpr std::array formats{AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUV420P, AV_PIX_FMT_NV12,  AV_PIX_FMT_NV21,
                                 AV_PIX_FMT_YUYV422, AV_PIX_FMT_UYVY422, AV_PIX_FMT_RGBA,  AV_PIX_FMT_RGB0,
                                 AV_PIX_FMT_BGRA,    AV_PIX_FMT_BGR0,    AV_PIX_FMT_RGB24, AV_PIX_FMT_BGR24,
                                 AV_PIX_FMT_GRAY8,   AV_PIX_FMT_YUVJ422P};
    return formats.at(static_cast<int>(packing));
}

/// Where the planes lie in a buffer.
struct Planes {
    explicit Planes(const RawFormat& format) {
        check_frame_size(format.size.width, format.size.height);
        const AVPixelFormat pixels = pixels_of(format.packing);
        av_image_fill_linesizes(strides.data(), pixels, format.size.width);
        if (format.stride > 8 * max_side)
            fail("a row of {} bytes is longer than any picture's", format.stride);
        if (format.stride > strides[0]) {
            strides[0] = format.stride;
            for (int plane = 1; plane < av_pix_fmt_count_planes(pixels); ++plane) {
                strides[plane] = std::max(strides[plane],
                                          pixels == AV_PIX_FMT_YUV420P ? format.stride / 2 : format.stride);
            }
        }
        for (int plane = 0; plane < av_pix_fmt_count_planes(pixels); ++plane) {
            offsets[plane] = size;
            size +=
                static_cast<std::size_t>(strides[plane]) * ceil_div(format.size.height, plane == 0 ? 1 : 2);
        }
        if (format.packing == Packing::yv12) std::swap(offsets[1], offsets[2]);
    }

    std::array<std::uint8_t*, 4> in(std::uint8_t* bytes) const {
        std::array<std::uint8_t*, 4> data{};
        for (int plane = 0; plane < 4 && strides[plane] > 0; ++plane) data[plane] = bytes + offsets[plane];
        return data;
    }

    std::array<int, 4> strides{};
    std::array<std::size_t, 4> offsets{};
    std::size_t size = 0;
};

}  // namespace media

using namespace media;

int stride_of(const RawFormat& format) {
    return Planes(format).strides[0];
}

std::size_t size_of(const RawFormat& format) {
    return Planes(format).size;
}

class RawReader::State {
public:
    State(const RawFormat& format, const SourceOptions& options)
        : raw_(format), planes_(format), options_(options) {
        capture_media_log();
        // Threads would only add to the cost of a frame that is waited for anyway.
        options_.threads = 1;
        if (format.packing == Packing::mjpeg) {
            jpeg_.emplace();
            raw_.tags = {.matrix = Matrix::bt601, .range = Range::full};
        }
        if (const auto layout = unpacked_layout(format.packing))
            unpacked_ = {.size = format.size, .layout = *layout, .tags = format.tags};
        adapt_to({blank(), AV_CODEC_ID_RAWVIDEO, {}});
    }

    const FrameFormat& format() const { return normalizer_->format(); }

    std::optional<Frame> read(std::span<const std::uint8_t> bytes) {
        AvFrame frame = jpeg_ ? (*jpeg_)(bytes) : copy(bytes);
        if (!frame) return std::nullopt;
        Picture picture(std::move(frame), AV_CODEC_ID_RAWVIDEO, {});
        adapt_to(picture);
        normalizer_->push(std::move(picture));
        return normalizer_->pull();
    }

private:
    AvFrame blank() const {
        AvFrame frame = new_frame();
        frame->format = unpacked_ ? pixel_format(*unpacked_) : pixels_of(raw_.packing);
        frame->width = raw_.size.width;
        frame->height = raw_.size.height;
        frame->colorspace = color_space(raw_.tags.matrix);
        frame->color_range = color_range(raw_.tags.range);
        return frame;
    }

    /// Reading a device's memory once, in order, is the fastest way, and frees its buffer soonest.
    AvFrame copy(std::span<const std::uint8_t> bytes) {
        if (bytes.size() < planes_.size) return nullptr;
        if (unpacked_) {
            const auto data = planes_.in(const_cast<std::uint8_t*>(bytes.data()));
            const Frame frame = frames_.make(*unpacked_);
            unpack(raw_.packing, {{{data[0], planes_.strides[0]}, {data[1], planes_.strides[1]}}}, frame);
            return wrap(frame);
        }
        if (!buffers_)
            buffers_.reset(
                allocated(av_buffer_pool_init(planes_.size + FramePool::padding, av_buffer_allocz)));
        AvFrame frame = blank();
        frame->buf[0] = allocated(av_buffer_pool_get(buffers_.get()));
        std::copy_n(bytes.data(), planes_.size, frame->buf[0]->data);
        std::ranges::copy(planes_.in(frame->buf[0]->data), frame->data);
        std::ranges::copy(planes_.strides, frame->linesize);
        return frame;
    }

    void adapt_to(const Picture& picture) {
        const std::array shape{picture.frame->width, picture.frame->height, picture.frame->format};
        if (shape != shape_) normalizer_.emplace(picture, options_);
        shape_ = shape;
    }

    RawFormat raw_;
    Planes planes_;
    SourceOptions options_;
    std::optional<MjpegDecoder> jpeg_;
    std::optional<FrameFormat> unpacked_;
    FramePool frames_;
    Owner<AVBufferPool, av_buffer_pool_uninit> buffers_;
    std::array<int, 3> shape_{};
    std::optional<Normalizer> normalizer_;
};

RawReader::RawReader(const RawFormat& format, const SourceOptions& options)
    : state_(std::make_unique<State>(format, options)) {}

RawReader::~RawReader() = default;

const FrameFormat& RawReader::format() const {
    return state_->format();
}

std::optional<Frame> RawReader::operator()(std::span<const std::uint8_t> bytes) {
    return state_->read(bytes);
}

class RawWriter::State {
public:
    explicit State(const RawFormat& format) : raw_(format), planes_(format) {}

    void write(Frame frame, std::span<std::uint8_t> bytes) {
        if (bytes.size() < planes_.size)
            fail("a buffer of {} bytes is too small for the picture", bytes.size());
        const Size own = frame.format.size;
        if (even_size(own) == raw_.size && std::min(own.width, own.height) > 1) frame.format.size = raw_.size;

        if (raw_.packing >= Packing::rgba && raw_.packing <= Packing::bgrx &&
            frame.format.size == raw_.size && !frame.format.alpha)
            return write_rgb(frame.fetched(), bytes.data());

        const AVPixelFormat pixels = pixels_of(raw_.packing);
        FrameFormat planar{.size = raw_.size, .layout = nearest_layout(pixels), .tags = raw_.tags};
        planar.alpha = frame.format.alpha && has_alpha(pixels);
        if (planar.is_rgb()) planar.tags.range = Range::full;
        // Packing repeats the rows of chroma by itself.
        if (planar.layout == Layout::yuv422 && frame.format.layout == Layout::yuv420)
            planar.layout = Layout::yuv420;
        const AvFrame ready = wrap(conform_(frame, planar));

        packer_.reset(allocated(sws_getCachedContext(packer_.release(), ready->width, ready->height,
                                                     pixel_format(planar), ready->width, ready->height,
                                                     pixels, SWS_POINT, nullptr, nullptr, nullptr)));
        // libswscale stores whole vectors, which may run past the end of the last row.
        const bool overruns = raw_.size.width % 64 != 0;
        if (overruns) padded_.resize(planes_.size + 4 * FramePool::padding);
        check(sws_scale(packer_.get(), ready->data, ready->linesize, 0, ready->height,
                        planes_.in(overruns ? padded_.data() : bytes.data()).data(), planes_.strides.data()),
              "pack a frame");
        if (overruns) std::copy_n(padded_.begin(), planes_.size, bytes.begin());
    }

private:
    /// In one pass. From YUV, libswscale's exact conversion takes ten times as long as an effect does.
    void write_rgb(const Frame& frame, std::uint8_t* bytes) const {
        const Plane buffer{bytes, planes_.strides[0]};
        if (frame.format.is_rgb()) return repack_rgb(frame.planes[0], raw_.packing, raw_.size, buffer);
        RgbReader reader(frame);
        for (int y = 0; y < raw_.size.height; ++y)
            reader.read_pixels(y, raw_.packing >= Packing::bgra, buffer.row(y));
    }

    RawFormat raw_;
    Planes planes_;
    Conformer conform_{make_conversion, Conformer::Fit::letterbox};
    Owner<SwsContext, sws_freeContext> packer_;
    std::vector<std::uint8_t> padded_;
};

RawWriter::RawWriter(const RawFormat& format) : state_(std::make_unique<State>(format)) {}

RawWriter::~RawWriter() = default;

void RawWriter::operator()(const Frame& frame, std::span<std::uint8_t> bytes) {
    state_->write(frame, bytes);
}

}  // namespace gobo
