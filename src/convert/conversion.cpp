#include <algorithm>

#include "convert.hpp"

namespace gobo {
namespace {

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

Conversion plan_conversion(const FrameFormat& from, const FrameFormat& to, ScalerFactory make_scaler) {
    check_frame_size(to.size.width, to.size.height);
    std::vector<Conversion> steps;
    FrameFormat now = from;
    if (now.alpha && !to.alpha) {
        now.alpha = false;
        steps.push_back(over_black(now));
    }
    // libswscale changes the range on its way when it scales, and slowly when that is all there is to do.
    const bool scales =
        now.size != to.size || now.layout != to.layout || (now.alpha != to.alpha && !to.is_rgb());
    if (!now.is_rgb() && !to.is_rgb() &&
        (now.tags.matrix != to.tags.matrix || (!scales && now.tags.range != to.tags.range))) {
        steps.push_back(rematrix(now, to.tags));
        now.tags = to.tags;
    }
    if (scales) steps.push_back(make_scaler(now, to));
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
