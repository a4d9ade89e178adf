extern "C" {
#include <libswscale/swscale.h>
}

#include <algorithm>
#include <cmath>

#include "media.hpp"
#include "pixels.hpp"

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
        // The ranges are needed this early, or a change of range alone is taken for a plain copy.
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

constexpr std::uint8_t over(int value, int black, int alpha) {
    return static_cast<std::uint8_t>((value * alpha + black * (255 - alpha) + 127) / 255);
}

void rgb_over_black(const Frame& from, const Frame& to) {
    const Size size = to.format.plane_size(0);
    for (int y = 0; y < size.height; ++y) {
        const std::uint8_t* in = from.planes[0].row(y);
        std::uint8_t* out = to.planes[0].row(y);
        for (int x = 0; x < size.width; x += 4) {
            for (int channel = 0; channel < 3; ++channel)
                out[x + channel] = over(in[x + channel], 0, in[x + 3]);
            out[x + 3] = 255;
        }
    }
}

void plane_over_black(const Frame& from, const Frame& to, int plane) {
    const Size size = to.format.plane_size(plane);
    const Size step = to.format.subsampling(plane);
    const Size last{to.format.size.width - 1, to.format.size.height - 1};
    const int black = plane == 0 ? to.format.levels().black : 128;
    for (int y = 0; y < size.height; ++y) {
        const std::uint8_t* in = from.planes[plane].row(y);
        const std::uint8_t* top = from.planes[3].row(y * step.height);
        const std::uint8_t* bottom = from.planes[3].row(std::min((y + 1) * step.height - 1, last.height));
        std::uint8_t* out = to.planes[plane].row(y);
        for (int x = 0; x < size.width; ++x) {
            const int left = x * step.width;
            const int right = std::min(left + step.width - 1, last.width);
            out[x] = over(in[x], black, (top[left] + top[right] + bottom[left] + bottom[right] + 2) / 4);
        }
    }
}

Conversion over_black(const FrameFormat& opaque) {
    return [opaque, pool = std::make_shared<FramePool>()](const Frame& frame) {
        Frame result = pool->make(opaque);
        if (opaque.is_rgb()) {
            rgb_over_black(frame, result);
        } else {
            for (int plane = 0; plane < 3; ++plane) plane_over_black(frame, result, plane);
        }
        return result;
    };
}

/// From one matrix and range to another without leaving YUV, which libswscale cannot do. Grey stays grey,
/// so new chroma depends on chroma alone, and the planes keep their subsampling.
class Rematrix {
public:
    Rematrix(const FrameFormat& from, const FrameFormat& to) : from_black_(from.levels().black), to_(to) {
        const ColorMatrix decode = rgb_from_yuv(from.tags);
        const ColorMatrix encode = yuv_from_rgb(to.tags);
        for (int row = 0; row < 3; ++row) {
            for (int column = 0; column < 3; ++column) {
                double sum = 0;
                for (int i = 0; i < 3; ++i) sum += encode[row][i] * decode[i][column];
                weights_[row][column] = static_cast<int>(std::lround(sum * one));
            }
        }
    }

    Frame operator()(const Frame& frame) const {
        Frame result = pool_->make(to_);
        if (to_.alpha) copy_plane(frame, result, 3);
        const Size chroma = to_.subsampling(1);
        for (int plane = 0; plane < 3; ++plane) {
            const Size size = to_.plane_size(plane);
            const auto [by_luma, by_cb, by_cr] = weights_[plane];
            const int zero = plane == 0 ? to_.levels().black * one - from_black_ * by_luma : 128 * one;
            const int offset = zero - 128 * (by_cb + by_cr) + one / 2;
            const int shift = plane == 0 ? chroma.width / 2 : 0;
            for (int y = 0; y < size.height; ++y) {
                const std::uint8_t* own = frame.planes[plane].row(y);
                const std::uint8_t* cb = frame.planes[1].row(plane == 0 ? y / chroma.height : y);
                const std::uint8_t* cr = frame.planes[2].row(plane == 0 ? y / chroma.height : y);
                std::uint8_t* out = result.planes[plane].row(y);
                for (int x = 0; x < size.width; ++x) {
                    // For chroma, `by_luma` is 0.
                    const int sum =
                        offset + by_luma * own[x] + by_cb * cb[x >> shift] + by_cr * cr[x >> shift];
                    out[x] = static_cast<std::uint8_t>(std::clamp(sum >> 16, 0, 255));
                }
            }
        }
        return result;
    }

private:
    static constexpr int one = 1 << 16;

    int from_black_;
    FrameFormat to_;
    std::array<std::array<int, 3>, 3> weights_{};
    std::shared_ptr<FramePool> pool_ = std::make_shared<FramePool>();
};

}  // namespace

Conversion make_conversion(const FrameFormat& from, const FrameFormat& to) {
    listen_to_log();
    check_frame_size(to.size.width, to.size.height);
    std::vector<Conversion> steps;
    FrameFormat now = from;
    const auto scale_to = [&](const FrameFormat& next) {
        steps.emplace_back(
            [scaler = std::make_shared<Scaler>(now, next)](const Frame& frame) { return (*scaler)(frame); });
        now = next;
    };
    if (now.alpha && !to.alpha) {
        now.alpha = false;
        steps.push_back(over_black(now));
    }
    if (!now.is_rgb() && !to.is_rgb() && now.tags.matrix != to.tags.matrix) {
        const FrameFormat before = now;
        now.tags = to.tags;
        steps.emplace_back(Rematrix(before, now));
    }
    if (now.size != to.size || pixel_format(now) != pixel_format(to) ||
        now.levels().black != to.levels().black) {
        scale_to(to);
    }
    return [steps, to](const Frame& frame) {
        Frame result = frame;
        for (const Conversion& step : steps) result = step(result);
        result.format = to;
        result.pts = frame.pts;
        result.duration = frame.duration;
        return result;
    };
}

}  // namespace gobo
