extern "C" {
#include <libswscale/swscale.h>
}

#include "convert.hpp"
#include "media.hpp"
#include "pixels.hpp"
#include "yuv_scaler.hpp"

namespace gobo {
namespace {

using namespace media;

class Scaler {
public:
    Scaler(const FrameFormat& from, const FrameFormat& to)
        : to_(to), context_(allocated(sws_alloc_context())) {
        const bool from_full = from.levels().black == 0;
        const bool to_full = to.levels().black == 0;
        int flags = SWS_BILINEAR;
        // Without these, libswscale's RGB is off by up to three levels and its chroma is in blocks.
        if (from.is_rgb() || to.is_rgb()) flags |= SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
        const auto set = [&](const char* name, int value) { av_opt_set_int(context_.get(), name, value, 0); };
        set("sws_flags", flags);
        set("srcw", from.size.width);
        set("srch", from.size.height);
        set("src_format", pixel_format(from));
        set("dstw", to.size.width);
        set("dsth", to.size.height);
        set("dst_format", pixel_format(to));
        // The ranges are needed this early, or a change of range is left out of an unscaled conversion.
        set("src_range", from_full);
        set("dst_range", to_full);
        check(sws_init_context(context_.get(), nullptr, nullptr),
              "convert " + describe(from) + " to " + describe(to));
        const int* matrix = sws_getCoefficients(color_space((from.is_rgb() ? to : from).tags.matrix));
        constexpr int one = 1 << 16;
        sws_setColorspaceDetails(context_.get(), matrix, from_full, matrix, to_full, 0, one, one);
    }

    Frame operator()(const Frame& frame) {
        Frame result = pool_.make(to_);
        const Pointers in(frame);
        const Pointers out(result);
        check(sws_scale(context_.get(), in.data.data(), in.strides.data(), 0, frame.format.size.height,
                        out.data.data(), out.strides.data()),
              "convert a frame");
        return result;
    }

private:
    struct Pointers {
        explicit Pointers(const Frame& frame) {
            for (int plane = 0; plane < frame.format.plane_count(); ++plane) {
                data[plane] = frame.planes[plane].data;
                strides[plane] = static_cast<int>(frame.planes[plane].stride);
            }
        }

        std::array<std::uint8_t*, 4> data{};
        std::array<int, 4> strides{};
    };

    FrameFormat to_;
    Owner<SwsContext, sws_freeContext> context_;
    FramePool pool_;
};

/// Scales RGBA with each colour weighed by its alpha, so that what is clear adds nothing to an edge. Every
/// channel goes through one filter as a plane of 16 bits, and so is rounded alike.
class AlphaScaler {
public:
    AlphaScaler(Size from, const FrameFormat& to)
        : from_(from),
          to_(to),
          context_(allocated(sws_getContext(from.width, from.height, AV_PIX_FMT_GRAY16, to.size.width,
                                            to.size.height, AV_PIX_FMT_GRAY16, SWS_BICUBIC, nullptr, nullptr,
                                            nullptr))),
          weighed_(plane_for(from)),
          scaled_(plane_for(to.size)),
          alphas_(plane_for(to.size)) {}

    Frame operator()(const Frame& frame) {
        Frame result = pool_.make(to_);
        scale(frame, 3, alphas_);
        for (int channel = 0; channel < 3; ++channel) {
            scale(frame, channel, scaled_);
            for (int y = 0; y < to_.size.height; ++y) {
                const std::uint16_t* sum = &scaled_[y * stride_of(to_.size)];
                const std::uint16_t* weight = &alphas_[y * stride_of(to_.size)];
                std::uint8_t* pixel = result.planes[0].row(y);
                for (int x = 0; x < to_.size.width; ++x, pixel += 4) {
                    pixel[3] = std::min((weight[x] + unit / 2) / unit, 255);
                    pixel[channel] =
                        pixel[3] == 0 ? 0 : std::min((255 * sum[x] + weight[x] / 2) / weight[x], 255);
                }
            }
        }
        return result;
    }

private:
    /// One level of alpha. It leaves room for the filter's overshoot.
    static constexpr int unit = 192;

    static int stride_of(Size size) { return round_up(size.width, 32) + 32; }
    static std::vector<std::uint16_t> plane_for(Size size) {
        return std::vector<std::uint16_t>(static_cast<std::size_t>(stride_of(size)) * size.height);
    }

    void scale(const Frame& frame, int channel, std::vector<std::uint16_t>& to) {
        for (int y = 0; y < from_.height; ++y) {
            const std::uint8_t* pixel = frame.planes[0].row(y);
            std::uint16_t* weighed = &weighed_[y * stride_of(from_)];
            for (int x = 0; x < from_.width; ++x, pixel += 4)
                weighed[x] = ((channel == 3 ? 255U : pixel[channel]) * pixel[3] * unit + 127) / 255;
        }
        const std::array<const std::uint8_t*, 4> in{reinterpret_cast<const std::uint8_t*>(weighed_.data())};
        const std::array<std::uint8_t*, 4> out{reinterpret_cast<std::uint8_t*>(to.data())};
        const std::array<int, 4> in_stride{2 * stride_of(from_)};
        const std::array<int, 4> out_stride{2 * stride_of(to_.size)};
        check(sws_scale(context_.get(), in.data(), in_stride.data(), 0, from_.height, out.data(),
                        out_stride.data()),
              "scale a frame");
    }

    Size from_;
    FrameFormat to_;
    Owner<SwsContext, sws_freeContext> context_;
    std::vector<std::uint16_t> weighed_;
    std::vector<std::uint16_t> scaled_;
    std::vector<std::uint16_t> alphas_;
    FramePool pool_;
};

Conversion make_scaler(const FrameFormat& from, const FrameFormat& to) {
    if (from.alpha && from.size != to.size) {
        const FrameFormat before{.size = from.size, .alpha = true};
        const FrameFormat after{.size = to.size, .alpha = true};
        return
            [to_rgb = make_conversion(from, before), scaler = std::make_shared<AlphaScaler>(from.size, after),
             from_rgb = make_conversion(after, to)](const Frame& frame) {
                return from_rgb((*scaler)(to_rgb(frame)));
            };
    }
    const bool resamples = from.size != to.size || from.layout != to.layout;
    if (from.size != to.size || (resamples && (has_partial_chroma(from) || has_partial_chroma(to)))) {
        if (!from.is_rgb() && !to.is_rgb() && from.alpha == to.alpha && from.tags.range == to.tags.range)
            return make_yuv_scaler(from, to, YuvFilter::bilinear);
        if (has_partial_chroma(from) || has_partial_chroma(to)) {
            FrameFormat full = has_partial_chroma(from) ? from : to;
            full.layout = Layout::yuv444;
            return [first = make_scaler(from, full), second = make_scaler(full, to)](const Frame& frame) {
                return second(first(frame));
            };
        }
    }
    return [scaler = std::make_shared<Scaler>(from, to)](const Frame& frame) { return (*scaler)(frame); };
}

}  // namespace

Conversion make_conversion(const FrameFormat& from, const FrameFormat& to) {
    capture_media_log();
    return plan_conversion(from, to, make_scaler);
}

}  // namespace gobo
