#include "chroma_key.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gobo {
namespace {

/// A unit vector in the plane of Cb and Cr; or zero, for a grey.
struct Hue {
    Hue(Rgba key, const ColorTags& tags) {
        const Channels stored = to_yuv(key, tags);
        const auto length =
            static_cast<float>(std::sqrt(std::pow(stored[1] - 128, 2) + std::pow(stored[2] - 128, 2)));
        if (length < 12) return;
        cb = static_cast<float>(stored[1] - 128) / length;
        cr = static_cast<float>(stored[2] - 128) / length;
    }

    bool is_grey() const { return cb == 0 && cr == 0; }

    /// How far a chroma lies inside the wedge whose half angle has this cotangent, along the hue.
    float depth(float other_cb, float other_cr, float narrowness) const {
        return other_cb * cb + other_cr * cr - narrowness * std::abs(other_cb * cr - other_cr * cb);
    }

    float cb = 0;
    float cr = 0;
};

std::uint8_t to_byte(float value) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): lround is not vectorised.
    return static_cast<std::uint8_t>(std::clamp(static_cast<int>(value + 0.5F), 0, 255));
}

float centered(std::uint8_t chroma) {
    return static_cast<float>(chroma - 128);
}

/// Spill is what lies within 60 degrees of the key.
float spill_of(const Hue& hue, float cb, float cr, std::uint8_t selected) {
    const float depth = hue.depth(cb, cr, std::numbers::inv_sqrt3_v<float>);
    return (depth + std::abs(depth)) * (selected < 255 ? 0.5F : 0.0F);
}

}  // namespace

void ChromaKey::select(const Frame& frame, Rgba key, double tolerance, PlaneView mask) {
    const FrameFormat format{.size = frame.format.size, .layout = Layout::yuv444, .tags = frame.format.tags};
    const Frame full = to_full_chroma_(frame, {}, format, Filter::linear);
    const Hue hue(key, format.tags);
    const Channels stored = to_yuv(key, format.tags);
    // The wedge's half angle goes from 20 to 70 degrees, and the least chroma from 18 levels to 4.
    const auto narrowness = static_cast<float>(1 / std::tan((20 + 50 * tolerance) * std::numbers::pi / 180));
    const auto least = static_cast<float>(18 - 14 * tolerance);
    const auto farthest = static_cast<float>(16 + 96 * tolerance);
    constexpr float steepness = 255.0F / 12;
    const int width = mask.size.width;
    for (int y = 0; y < mask.size.height; ++y) {
        const std::uint8_t* luma = full.planes[0].row(y);
        const std::uint8_t* cb = full.planes[1].row(y);
        const std::uint8_t* cr = full.planes[2].row(y);
        std::uint8_t* __restrict out = mask.row(y);
        if (hue.is_grey()) {
            for (int x = 0; x < width; ++x) {
                const int distance = std::abs(luma[x] - stored[0]) + 2 * std::abs(cb[x] - stored[1]) +
                                     2 * std::abs(cr[x] - stored[2]);
                out[x] = to_byte(steepness * (farthest - static_cast<float>(distance)));
            }
        } else {
            for (int x = 0; x < width; ++x)
                out[x] =
                    to_byte(steepness * (hue.depth(centered(cb[x]), centered(cr[x]), narrowness) - least));
        }
    }
}

Frame ChromaKey::remove_spill(const Frame& frame, Rgba key, double amount, PlaneView mask) {
    const FrameFormat& format = frame.format;
    const Hue hue(key, format.tags);
    if (hue.is_grey() || amount == 0) return frame;
    Frame result = frames_.make(format);
    for (int plane = 0; plane < format.plane_count(); ++plane) copy_plane(frame, result, plane);
    const auto share = static_cast<float>(amount);
    if (!format.is_rgb()) {
        const PlaneView selected = per_sample(mask, format, 1, chroma_mask_);
        const int width = selected.size.width;
        for (int y = 0; y < selected.size.height; ++y) {
            std::uint8_t* __restrict cb = result.planes[1].row(y);
            std::uint8_t* __restrict cr = result.planes[2].row(y);
            const std::uint8_t* in = selected.row(y);
            for (int x = 0; x < width; ++x) {
                const float spill = share * spill_of(hue, centered(cb[x]), centered(cr[x]), in[x]);
                cb[x] = to_byte(static_cast<float>(cb[x]) - spill * hue.cb);
                cr[x] = to_byte(static_cast<float>(cr[x]) - spill * hue.cr);
            }
        }
        return result;
    }
    const ColorMatrix encode = yuv_from_rgb(format.tags);
    const ColorMatrix decode = rgb_from_yuv(format.tags);
    for (int y = 0; y < mask.size.height; ++y) {
        std::uint8_t* pixel = result.planes[0].row(y);
        for (int x = 0; x < mask.size.width; ++x, pixel += 4) {
            const auto chroma = [&](int c) {
                return static_cast<float>(encode[c][0] * pixel[0] + encode[c][1] * pixel[1] +
                                          encode[c][2] * pixel[2]);
            };
            const float spill = share * spill_of(hue, chroma(1), chroma(2), mask.row(y)[x]);
            for (int c = 0; spill > 0 && c < 3; ++c)
                pixel[c] = to_byte(
                    static_cast<float>(pixel[c] - spill * (decode[c][1] * hue.cb + decode[c][2] * hue.cr)));
        }
    }
    return result;
}

}  // namespace gobo
