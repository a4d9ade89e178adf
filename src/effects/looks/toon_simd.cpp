#include <cmath>

#include "rgb_rows.hpp"
#include "toon.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "looks/toon_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "kernel/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

// The functions have the names of those in toon.fs, which says what they are for. Values are from 0 to 1, as
// there, and `up` is toward row 0.

using Texels = std::array<Floats, 4>;

constexpr float zero = 128.0F / 255;
constexpr float red_weight = 0.2126F;
constexpr float green_weight = 0.7152F;
constexpr float blue_weight = 0.0722F;
/// The furthest that a pass reads.
constexpr int reach = 12;

HWY_INLINE Floats smoothstep(float from, float to, Floats value) {
    const Floats share = clamp((value - all(from)) * all(1 / (to - from)), 0, 1);
    return share * share * (all(3) - share - share);
}

HWY_INLINE Floats length(Floats x, Floats y) {
    return hn::Sqrt(x * x + y * y);
}

/// A vector of pixels in a small buffer.
struct Place {
    int x;
    int y;
    int last_row;

    HWY_INLINE Floats near(const Rows<std::uint8_t>& plane, int right = 0, int up = 0) const {
        return load_floats(plane[std::clamp(y - up, 0, last_row)] + x + right) * all(1.0F / 255);
    }

    HWY_INLINE Texels near(const ToonBuffer& buffer, int right = 0, int up = 0) const {
        return {near(buffer[0], right, up), near(buffer[1], right, up), near(buffer[2], right, up),
                near(buffer[3], right, up)};
    }

    HWY_INLINE Floats near(const Rows<std::uint8_t>& plane, Floats right, Floats up) const {
        const Floats row = clamp(all(static_cast<float>(y)) - up, 0, static_cast<float>(last_row));
        const Floats offset = row * all(static_cast<float>(plane[1] - plane[0])) + counting_from(x) + right;
        const auto* base = reinterpret_cast<const std::int32_t*>(plane[0]);
        return field_of<0>(hn::GatherOffset(ints, base, hn::ConvertTo(ints, offset))) * all(1.0F / 255);
    }
};

/// Fills `rows` with one row of the shrunk input's red, green, blue and alpha.
void shrink_row(const ToonBuffers& buffers, bool has_alpha, int y, PlaneSampler& sampler,
                const Rows<float>& rows) {
    const Size full = buffers.input[0].size;
    const int width = buffers.size.width;
    const float across = static_cast<float>(full.width) / static_cast<float>(width);
    const float down = static_cast<float>(full.height) / static_cast<float>(buffers.size.height);
    const float by = across >= 2.5F ? 0.25F : 0;
    for (int c = 0; c < 4; ++c)
        std::fill_n(rows[c], round_up(width, float_lanes), c < 3 || has_alpha ? 0 : 1);
    for (const float side : {by, -by}) {
        sampler.aim(buffers.input[0], width, [=](int x) HWY_ATTR {
            return std::array{(counting_from(x) + all(0.5F + side)) * all(across) - all(0.5F),
                              all((static_cast<float>(y) + 0.5F - side) * down - 0.5F)};
        });
        for (int c = 0; c < (has_alpha ? 4 : 3); ++c) {
            sampler.read(buffers.input[c], [row = rows[c]](int x, Floats value) HWY_ATTR {
                hn::Store(load_floats(row + x) + value * all(0.5F / 255), floats, row + x);
            });
        }
    }
}

HWY_INLINE Texels shrunk(const Rows<float>& rows, int x) {
    const Floats red = load_floats(rows[0] + x);
    const Floats blue = load_floats(rows[2] + x);
    const Floats luma =
        red * all(red_weight) + load_floats(rows[1] + x) * all(green_weight) + blue * all(blue_weight);
    return {luma, all(0.5F) * (red - luma) + all(zero), all(0.5F) * (blue - luma) + all(zero),
            load_floats(rows[3] + x)};
}

HWY_INLINE Texels bilateral(const ToonBuffer& calm, Place at, Size along, float tolerance) {
    constexpr std::array scales{1.0F, 3.0F, 3.0F, 8.0F};
    const Texels here = at.near(calm);
    Texels sum = here;
    Floats total = all(1);
    for (const int step : {-2, -1, 1, 2}) {
        const Texels other = at.near(calm, step * along.width, step * along.height);
        Floats like = all(1);
        for (int c = 0; c < 4; ++c) {
            const Floats apart = (other[c] - here[c]) * all(scales[c] / tolerance);
            like -= apart * apart;
        }
        like = hn::Max(like, all(0));
        const Floats weight = like * like * all(1 - 0.08F * static_cast<float>(step * step));
        for (int c = 0; c < 4; ++c) sum[c] += weight * other[c];
        total += weight;
    }
    const Floats share = all(1) / total;
    return {sum[0] * share, sum[1] * share, sum[2] * share, sum[3] * share};
}

HWY_INLINE Texels darkness(const ToonBuffer& calm, bool has_alpha, Place at) {
    const auto luma = [&](int right, int up) HWY_ATTR {
        const Floats value = at.near(calm[0], right, up);
        return has_alpha ? value / hn::Max(at.near(calm[3], right, up), all(1e-3F)) : value;
    };
    const Texels sides{luma(2, 0), luma(-2, 0), luma(0, 2), luma(0, -2)};
    const Texels corners{luma(1, 1), luma(-1, 1), luma(1, -1), luma(-1, -1)};
    const Floats ring = all(0.19F) * (sides[0] + sides[1] + sides[2] + sides[3]) +
                        all(0.06F) * (corners[0] + corners[1] + corners[2] + corners[3]);
    const Floats x = sides[0] - sides[1] + corners[0] - corners[1] + corners[2] - corners[3];
    const Floats y = sides[2] - sides[3] + corners[0] + corners[1] - corners[2] - corners[3];
    const Floats scale = all(1) / (length(x, y) + all(1e-3F));
    return {all(3) * (ring - luma(0, 0)) + all(zero), (x * x - y * y) * scale + all(zero),
            all(2) * x * y * scale + all(zero), all(zero)};
}

HWY_INLINE Floats along_edge(const ToonBuffer& lines, Place at) {
    const auto around = [&](int c) HWY_ATTR {
        return at.near(lines[c], 1, 0) + at.near(lines[c], -1, 0) + at.near(lines[c], 0, 1) +
               at.near(lines[c], 0, -1) - all(4 * zero);
    };
    const Floats doubled_x = around(1) + all(1e-4F);
    const Floats doubled_y = around(2);
    const Floats half_cosine = all(0.5F) * doubled_x / length(doubled_x, doubled_y);
    const Floats sine = hn::Sqrt(hn::Max(all(0.5F) - half_cosine, all(0)));
    const Floats right = hn::IfThenElse(doubled_y < all(0), sine, hn::Neg(sine));
    const Floats up = hn::Sqrt(hn::Max(all(0.5F) + half_cosine, all(0)));
    Floats sum = all(0.2F) * (at.near(lines[0]) - all(zero)) + all(0.07F) * around(0) + all(zero);
    for (const auto& [far, weight] : {std::pair(1.7F, 0.16F), {3.0F, 0.10F}}) {
        const Floats x = hn::Round(all(far) * right);
        const Floats y = hn::Round(all(far) * up);
        sum += all(weight) *
               (at.near(lines[0], x, y) + at.near(lines[0], hn::Neg(x), hn::Neg(y)) - all(2 * zero));
    }
    return sum;
}

HWY_INLINE Texels gathered(const ToonBuffers& buffers, float saturation, float for_skin, Place at) {
    const auto mean = [&](int c) HWY_ATTR {
        const Rows<std::uint8_t>& plane = buffers.calm[0][c];
        return (at.near(plane) + at.near(plane, 1, 1) + at.near(plane, -1, -1)) * all(1.0F / 3);
    };
    const Floats straight = all(1) / hn::Max(mean(3), all(1e-3F));
    const Floats red = (mean(1) - all(zero)) * straight;
    const Floats blue = (mean(2) - all(zero)) * straight;
    const Floats gain = mix(all(for_skin), all(saturation), smoothstep(0.1F, 0.25F, length(red, blue)));
    return {mean(0) * straight, red * gain + all(zero), blue * gain + all(zero),
            along_edge(buffers.lines, at)};
}

template <class Shader>
void draw_small_row(Size size, const ToonBuffer& target, int y, const Shader& shader) {
    const std::array rows{target[0][y], target[1][y], target[2][y], target[3][y]};
    for (int x = 0; x < size.width; x += float_lanes) {
        const Texels texels = shader(Place{x, y, size.height - 1});
        for (int c = 0; c < 4; ++c) store_bytes(texels[c] * all(255), rows[c] + x);
    }
    for (int c = 0; c < 4; ++c) target[c].extend(rows[c], reach);
}

template <class Shader>
void run_pass(Size size, const ToonBuffer& target, ThreadPool& threads, const Shader& shader) {
    for_row_bands(threads, size, 1, [&](int begin, int end) HWY_ATTR {
        for (int y = begin; y < end; ++y) draw_small_row(size, target, y, shader);
    });
}

void run_first_pass(bool has_alpha, const ToonBuffers& buffers, ThreadPool& threads) {
    for_row_bands(threads, buffers.size, 1, [&](int begin, int end) HWY_ATTR {
        PlaneSampler sampler(buffers.size.width);
        Rows<float> rows;
        rows.resize(buffers.size.width, 4);
        for (int y = begin; y < end; ++y) {
            shrink_row(buffers, has_alpha, y, sampler, rows);
            draw_small_row(buffers.size, buffers.calm[0], y,
                           [&](Place at) HWY_ATTR { return shrunk(rows, at.x); });
        }
    });
}

/// Leaves `paint` in calm[1].
void run_small_passes(const ToonLook& look, bool has_alpha, const ToonBuffers& buffers, ThreadPool& threads) {
    const auto smooth = [&](int step, float tolerance) HWY_ATTR {
        for (const int from : {0, 1}) {
            const Size along{from == 0 ? step : 0, from == 0 ? 0 : step};
            run_pass(buffers.size, buffers.calm[1 - from], threads,
                     [&](Place at) HWY_ATTR { return bilateral(buffers.calm[from], at, along, tolerance); });
        }
    };
    run_first_pass(has_alpha, buffers, threads);
    smooth(1, 0.13F);
    run_pass(buffers.size, buffers.lines, threads,
             [&](Place at) HWY_ATTR { return darkness(buffers.calm[0], has_alpha, at); });
    smooth(2 + look.passes, 0.17F + 0.04F * static_cast<float>(look.passes));
    const float for_skin = std::min(look.saturation, std::pow(look.saturation + 1e-6F, 0.3F));
    run_pass(buffers.size, buffers.calm[1], threads,
             [&](Place at) HWY_ATTR { return gathered(buffers, look.saturation, for_skin, at); });
}

/// Row `y` of `paint` at the frame's size. `spare` is a row of the small width.
void enlarge_row(const ToonBuffers& buffers, int channel, int y, float* spare, float* out) {
    const Size full = buffers.input[0].size;
    const Size small = buffers.size;
    const float down = static_cast<float>(small.height) / static_cast<float>(full.height);
    const float place = std::max((static_cast<float>(y) + 0.5F) * down - 0.5F, 0.0F);
    const int upper = std::min(static_cast<int>(place), small.height - 1);
    const float share = place - static_cast<float>(upper);
    const Rows<std::uint8_t>& plane = buffers.calm[1][channel];
    const int count = round_up(small.width + 1, float_lanes);
    scale_row<false>(plane[upper], (1 - share) / 255, count, spare);
    scale_row<true>(plane[std::min(upper + 1, small.height - 1)], share / 255, count, spare);
    const float across = static_cast<float>(small.width) / static_cast<float>(full.width);
    for (int x = 0; x < full.width; x += float_lanes) {
        const RowSampler sampler(hn::Max(counting_from(x) * all(across) + all(0.5F * across - 0.5F), all(0)));
        hn::StoreU(sampler(spare), floats, out + x);
    }
}

/// The first half of painted(). `other` is the other row of this one's pair: a GPU takes fwidth() within
/// squares of four pixels.
void find_bands(float levels, const float* lumas, const float* other, int width, float* HWY_RESTRICT out) {
    for (int x = 0; x < width; x += float_lanes) {
        const Floats here = load_floats(lumas + x);
        const auto is_odd = hn::RebindMask(floats, hn::TestBit(nearest(counting_from(x)), hn::Set(ints, 1)));
        const Floats beside = hn::IfThenElse(is_odd, load_floats(lumas + x - 1), load_floats(lumas + x + 1));
        const Floats slope = (hn::Abs(beside - here) + hn::Abs(load_floats(other + x) - here)) * all(levels);
        const Floats place = here * all(levels) - all(0.5F);
        const Floats whole = hn::Floor(place);
        const Floats level =
            whole + clamp((place - whole - all(0.5F)) / (slope + all(0.18F)) + all(0.5F), 0, 1);
        const Floats share = (clamp(level, 0, levels - 1) + all(0.5F)) * all(1 / levels);
        hn::Store(share * (all(1.36F) - all(0.3F) * share) - all(0.02F), floats, out + x);
    }
}

void painted(const ToonLook look, const std::array<const float*, 4> paint, const float* bands, int width,
             const RgbRow out) {
    for (int x = 0; x < width; x += float_lanes) {
        const Floats luma = load_floats(bands + x);
        const Floats gain =
            all(2) * hn::Min((luma + all(0.1F)) / (load_floats(paint[0] + x) + all(0.1F)), all(1.1F));
        const Floats red = load_floats(paint[1] + x) - all(zero);
        const Floats blue = load_floats(paint[2] + x) - all(zero);
        const std::array apart{
            red, red * all(-red_weight / green_weight) - blue * all(blue_weight / green_weight), blue};
        const Floats dark = (load_floats(paint[3] + x) - all(zero)) * all(1.0F / 3) - all(look.threshold);
        const Floats ink = smoothstep(-0.002F, 0.012F, dark) * all(look.outline[3]);
        const Floats left = all(255) - all(255) * ink;
        for (int c = 0; c < 3; ++c)
            store_bytes((luma + apart[c] * gain) * left + ink * all(255 * look.outline[c]), out[c] + x);
    }
}

void paint_rows(const ToonLook& look, const ToonBuffers& buffers, const Frame& output, int begin, int end) {
    const int width = output.format.size.width;
    RgbWriter writer(output);
    // Two rows of luma, the other three channels, and a spare.
    Rows<float> rows;
    rows.resize(width, 6);
    for (int y = begin; y < end; ++y) {
        for (int i = 0; y % 2 == 0 && i < 2; ++i) {
            enlarge_row(buffers, 0, y + i, rows[5], rows[i]);
            rows.extend(rows[i], 1);
        }
        for (int c = 1; c < 4; ++c) enlarge_row(buffers, c, y, rows[5], rows[c + 1]);
        const RgbRow out = writer.row(y);
        find_bands(look.levels, rows[y % 2], rows[1 - y % 2], width, rows[5]);
        painted(look, {rows[y % 2], rows[2], rows[3], rows[4]}, rows[5], width, out);
        if (output.format.alpha) {
            const std::uint8_t* alphas = buffers.input[3].row(y);
            for (int x = 0; x < width; ++x) out[3][x] = alphas[2 * x];
            blacken_clear_pixels(out, width);
        }
        writer.write(y);
    }
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(run_small_passes);
HWY_EXPORT(paint_rows);

void ToonDrawer::operator()(const ToonLook& look, const Frame& input, const Frame& output,
                            ThreadPool& threads) {
    const Size size = input.format.size;
    const int factor = std::max(1, static_cast<int>(std::lround(std::sqrt(size.width * size.height) / 480)));
    buffers_.size = {ceil_div(size.width, factor), ceil_div(size.height, factor)};
    for (ToonBuffer* buffer : {buffers_.calm.data(), &buffers_.calm[1], &buffers_.lines}) {
        for (Rows<std::uint8_t>& plane : *buffer) plane.resize(buffers_.size.width, buffers_.size.height);
    }
    buffers_.input.copy_rgb(input, threads);
    HWY_DYNAMIC_DISPATCH(run_small_passes)(look, input.format.alpha, buffers_, threads);
    for_row_bands(threads, size, 2, [&](int begin, int end) {
        HWY_DYNAMIC_DISPATCH(paint_rows)(look, buffers_, output, begin, end);
    });
}

}  // namespace gobo
#endif
