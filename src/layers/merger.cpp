#include "merger.hpp"

#include <algorithm>
#include <cmath>

#include "convert.hpp"

namespace gobo {
namespace {

using Byte = std::uint8_t;

constexpr Byte mix_bytes(Byte from, Byte to, Byte weight) {
    const auto sum = static_cast<std::uint16_t>(from * (255 - weight) + to * weight + 128);
    return static_cast<Byte>(static_cast<std::uint16_t>(sum + (sum >> 8)) >> 8);
}

constexpr Byte screen_bytes(Byte under, Byte over) {
    return static_cast<Byte>(under + over - multiply_bytes(under, over));
}

/// `out` may be one of the others.
template <class Combine>
void combine(PlaneView a, PlaneView b, PlaneView out, Combine function) {
    for (int y = 0; y < out.size.height; ++y)
        std::transform(a.row(y), a.row(y) + out.row_bytes(), b.row(y), out.row(y), function);
}

void mix_planes(PlaneView from, PlaneView to, PlaneView weights, PlaneView out) {
    const int count = out.row_bytes();
    for (int y = 0; y < out.size.height; ++y) {
        const std::array<const Byte*, 3> in{from.row(y), to.row(y), weights.row(y)};
        Byte* row = out.row(y);
        for (int x = 0; x < count; ++x) row[x] = mix_bytes(in[0][x], in[1][x], in[2][x]);
    }
}

void blend_planes(PlaneView under, PlaneView over, PlaneView out, Blend blend) {
    const auto with = [&](auto function) {
        combine(under, over, out, [function](Byte a, Byte b) { return static_cast<Byte>(function(a, b)); });
    };
    switch (blend) {
        case Blend::normal:
        case Blend::replace: return copy(over, out);
        case Blend::add:
            return with([](Byte a, Byte b) { return a + std::min(b, static_cast<Byte>(255 - a)); });
        case Blend::multiply: return with([](Byte a, Byte b) { return multiply_bytes(a, b); });
        case Blend::screen: return with([](Byte a, Byte b) { return screen_bytes(a, b); });
        case Blend::overlay:
            return with([](Byte a, Byte b) {
                return a < 128 ? multiply_bytes(static_cast<Byte>(2 * a), b)
                               : screen_bytes(static_cast<Byte>(2 * a - 255), b);
            });
        case Blend::difference: return with([](Byte a, Byte b) { return std::max(a, b) - std::min(a, b); });
        case Blend::lighten: return with([](Byte a, Byte b) { return std::max(a, b); });
        case Blend::darken: return with([](Byte a, Byte b) { return std::min(a, b); });
    }
}

/// Mixes the alphas, and turns the weights into those of straight colours. Where all is clear, they stay. An
/// empty plane is opaque.
void weigh_by_alpha(PlaneView from, PlaneView to, PlaneView weights, PlaneView alpha) {
    const int width = alpha.size.width;
    const std::vector<Byte> opaque(width, 255);
    for (int y = 0; y < alpha.size.height; ++y) {
        const Byte* first = from.size.width > 0 ? from.row(y) : opaque.data();
        const Byte* second = to.size.width > 0 ? to.row(y) : opaque.data();
        Byte* __restrict weight = weights.row(y);
        Byte* __restrict out = alpha.row(y);
        for (int x = 0; x < width; ++x) {
            const float share = static_cast<float>(weight[x]) * (static_cast<float>(second[x]) + 1e-6F);
            const float rest = static_cast<float>(255 - weight[x]) * (static_cast<float>(first[x]) + 1e-6F);
            out[x] = mix_bytes(first[x], second[x], weight[x]);
            // NOLINTNEXTLINE(bugprone-incorrect-roundings): lround is not vectorised.
            weight[x] = static_cast<Byte>(255 * share / (share + rest) + 0.5F);
        }
    }
}

Frame in_layout(const Frame& frame, Layout layout, FramePool& pool) {
    if (frame.format.layout == layout) return frame;
    FrameFormat format = frame.format;
    format.layout = layout;
    if (format.is_rgb()) format.tags.range = Range::full;
    return reformat(frame, format, pool);
}

}  // namespace

FrameFormat Merger::output_format(const FrameFormat& input, FrameFormat result, const Settings& settings) {
    const bool blends = settings.blend != Blend::normal;
    result.alpha = input.alpha || (result.alpha && !blends && !settings.lies_over);
    if (blends && result.layout == Layout::yuv422) result.layout = Layout::yuv444;
    return result;
}

/// It has the result's format, but no use is made of its alpha.
Frame Merger::blended(const Frame& input, const Frame& result, Blend blend) {
    const Frame under = in_layout(input, Layout::rgb, as_rgb_[0]);
    const Frame over = in_layout(result, Layout::rgb, as_rgb_[1]);
    const Frame rgb = blended_.make(over.format);
    blend_planes(plane_view(under, 0), plane_view(over, 0), plane_view(rgb, 0), blend);
    // Where the input is clear, there is nothing to blend with.
    if (input.format.alpha) {
        mix_planes(plane_view(over, 0), plane_view(rgb, 0),
                   per_sample(alpha_of(input, given_alpha_[0]), rgb.format, 0, per_sample_),
                   plane_view(rgb, 0));
    }
    return result.format.is_rgb() ? rgb : reformat(rgb, result.format, as_yuv_);
}

Frame Merger::operator()(Frame input, Frame result, const std::optional<PlaneView>& mask,
                         const Settings& settings) {
    const FrameFormat format = output_format(input.format, result.format, settings);
    input = in_layout(input, format.layout, in_layout_[0]);
    result = in_layout(result, format.layout, in_layout_[1]);
    const bool blends = settings.blend != Blend::normal;
    PlaneView result_alpha = result.format.alpha ? alpha_of(result, given_alpha_[1]) : PlaneView();

    const auto mix = static_cast<Byte>(std::lround(255 * settings.mix));
    const bool is_mask_alone = mask && mix == 255 && !result.format.alpha && !format.alpha;
    const PlaneView weights = is_mask_alone ? *mask : weights_.resize(format.size);
    if (!mask) fill(weights, mix);
    if (mask && !is_mask_alone)
        combine(*mask, *mask, weights, [mix](Byte a, Byte) { return multiply_bytes(a, mix); });
    if (result.format.alpha && (blends || settings.lies_over)) {
        combine(weights, result_alpha, weights, [](Byte a, Byte b) { return multiply_bytes(a, b); });
        result_alpha = {};
    }
    const Frame top = blends ? blended(input, result, settings.blend) : result;
    if (format.alpha) {
        weigh_by_alpha(input.format.alpha ? alpha_of(input, given_alpha_[0]) : PlaneView(), result_alpha,
                       weights, alpha_.resize(format.size));
    }

    Frame output = outputs_.make(format);
    PlaneView for_plane;
    for (int plane = 0; plane < std::min(format.plane_count(), 3); ++plane) {
        // Cr has Cb's.
        if (plane != 2) for_plane = per_sample(weights, format, plane, per_sample_);
        mix_planes(plane_view(input, plane), plane_view(top, plane), for_plane, plane_view(output, plane));
    }
    // An opaque frame's fourth bytes must be 255, and the top's need not have been.
    const bool needs_opaque = format.is_rgb() && !format.alpha && (blends || result.format.alpha);
    if (needs_opaque) fill(alpha_.resize(format.size), 255);
    if (format.alpha || needs_opaque) set_alpha(output, alpha_.view());
    return output;
}

}  // namespace gobo
