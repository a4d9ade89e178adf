extern "C" {
#include <libswscale/swscale.h>
}

#include <algorithm>

#include "media.hpp"
#include "pixels.hpp"
#include "rematrix.hpp"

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

}  // namespace

Conversion make_conversion(const FrameFormat& from, const FrameFormat& to) {
    listen_to_log();
    check_frame_size(to.size.width, to.size.height);
    std::vector<Conversion> steps;
    FrameFormat now = from;
    if (now.alpha && !to.alpha) {
        now.alpha = false;
        steps.push_back(over_black(now));
    }
    // libswscale changes the range on its way when it scales, and slowly when that is all there is to do.
    const bool scales = now.size != to.size || pixel_format(now) != pixel_format(to);
    if (!now.is_rgb() && !to.is_rgb() &&
        (now.tags.matrix != to.tags.matrix || (!scales && now.tags.range != to.tags.range))) {
        steps.push_back(rematrix(now, to.tags));
        now.tags = to.tags;
    }
    if (scales)
        steps.emplace_back(
            [scaler = std::make_shared<Scaler>(now, to)](const Frame& frame) { return (*scaler)(frame); });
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
