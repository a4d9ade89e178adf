#include "resampler.hpp"

#include <algorithm>

#include "convert.hpp"

namespace gobo {
namespace {

void premultiply(const Frame& from, const Frame& to) {
    const int bytes = 4 * to.format.size.width;
    for (int y = 0; y < to.format.size.height; ++y) {
        const std::uint8_t* in = from.planes[0].row(y);
        std::uint8_t* __restrict out = to.planes[0].row(y);
        for (int x = 0; x < bytes; x += 4) {
            for (int c = 0; c < 3; ++c) out[x + c] = multiply_bytes(in[x + c], in[x + 3]);
            out[x + 3] = in[x + 3];
        }
    }
}

void unpremultiply(const Frame& frame) {
    const int bytes = 4 * frame.format.size.width;
    for (int y = 0; y < frame.format.size.height; ++y) {
        std::uint8_t* row = frame.planes[0].row(y);
        for (int x = 0; x < bytes; x += 4) {
            const int alpha = row[x + 3];
            for (int c = 0; alpha < 255 && c < 3; ++c)
                row[x + c] = alpha == 0 ? 0 : std::min(255, (row[x + c] * 255 + alpha / 2) / alpha);
        }
    }
}

}  // namespace

Frame Resampler::scale(const Frame& from, const Region& region, const FrameFormat& to, Filter filter) {
    Frame result = scaled_.make(to);
    for (int plane = 0; plane < to.plane_count(); ++plane) {
        const PlaneView in = plane_view(from, plane);
        const PlaneView out = plane_view(result, plane);
        // At an odd size, a plane of chroma reaches past its picture.
        const auto covered = [plane](const FrameFormat& format, Size samples) {
            const Size shared = format.subsampling(plane);
            return std::array{1.0 * format.size.width / (samples.width * shared.width),
                              1.0 * format.size.height / (samples.height * shared.height)};
        };
        const auto [across, down] = covered(from.format, in.size);
        const auto [out_across, out_down] = covered(to, out.size);
        const Region part{region.x * across, region.y * down, region.width * across / out_across,
                          region.height * down / out_down};
        planes_.at(std::min(plane, 1))(in, part, out, filter);
    }
    return result;
}

/// Colours are weighted by their alpha, or what is clear would leave a fringe.
Frame Resampler::scale_rgb(Frame from, const Region& region, Size size, bool alpha, Filter filter) {
    FrameFormat rgb = from.format;
    rgb.layout = Layout::rgb;
    rgb.tags.range = Range::full;
    if (!from.format.is_rgb()) from = reformat(from, rgb, as_rgb_);
    const bool weighs = alpha && filter != Filter::nearest && (size != rgb.size || region != Region{});
    if (weighs) {
        const Frame straight = std::exchange(from, premultiplied_.make(rgb));
        premultiply(straight, from);
    }
    rgb.size = size;
    rgb.alpha = alpha;
    Frame result = scale(from, region, rgb, filter);
    if (weighs) unpremultiply(result);
    for (int y = 0; from.format.alpha && !alpha && y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) result.planes[0].row(y)[4 * x + 3] = 255;
    }
    return result;
}

Frame Resampler::operator()(const Frame& from, const Region& region, const FrameFormat& to, Filter filter) {
    const bool alpha = from.format.alpha && to.alpha;
    FrameFormat made = to;
    made.alpha = alpha;
    Frame result;
    if (from.format.is_rgb() || to.is_rgb() || alpha) {
        result = scale_rgb(from, region, to.size, alpha, filter);
        if (!to.is_rgb()) result = reformat(result, made, as_yuv_);
    } else {
        made.tags = from.format.tags;
        result = scale(from, region, made, filter);
        if (made.tags.matrix != to.tags.matrix || made.tags.range != to.tags.range) {
            if (rematrix_for_ != std::pair(made, to.tags)) rematrix_ = rematrix(made, to.tags);
            rematrix_for_.emplace(made, to.tags);
            result = rematrix_(result);
        }
    }
    result.format = to;
    result.format.alpha = alpha;
    return result;
}

}  // namespace gobo
