#include <cstring>

#include "curves.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "autolight/curves_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "kernel/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

/// It runs on past `end`, into the part that the next pair of nodes fills.
void spread_bend(int from, int to, const std::int16_t* fractions, int begin, int end, std::int16_t* row) {
    for (int x = begin; x < end; x += lanes)
        store(splat(from) + mul_q15(splat(to - from), load(fractions + x)), row + x);
}

void find_bends(const CurveRows& curves, int y, Rows<std::int16_t>& bends) {
    const auto [width, height] = curves.size();
    const int band = Lighting::band(height);
    const auto [node, fraction] = Lighting::place(y / band * band, height, curves.lighting().nodes.height);
    bends.resize(width, Lighting::knot_count);
    for (int knot = 0; knot < Lighting::knot_count; ++knot) {
        const std::int16_t* above = curves.bends(node, knot);
        const std::int16_t* below = curves.bends(node + 1, knot);
        std::int16_t* row = bends[knot];
        for (int x = 0; x < width; x += lanes)
            store(load(above + x) + mul_q15(load(below + x) - load(above + x), splat(fraction)), row + x);
    }
}

/// The sum may wrap on the way, and still ends right.
template <class Lit>
void light_luma(const Lighting& lighting, const Rows<std::int16_t>& bends, const std::int16_t* luma,
                Lit* lit) {
    const hn::RebindToUnsigned<decltype(d16)> du16;
    std::array<V16, Lighting::knot_count> knots;
    std::array<const std::int16_t*, Lighting::knot_count> rows{};
    for (int i = 0; i < Lighting::knot_count; ++i) {
        knots[i] = splat(lighting.knots[i]);
        rows[i] = bends[i];
    }
    const V16 start = splat(8 * lighting.levels.black + 4);
    const int width = bends.width();
    for (int x = 0; x < width; x += lanes) {
        const auto level = hn::BitCast(du16, hn::ShiftLeft<7>(load(luma + x)));
        V16 sum = start;
        for (int i = 0; i < Lighting::knot_count; ++i) {
            const V16 above = hn::BitCast(d16, hn::SaturatedSub(level, hn::BitCast(du16, knots[i])));
            sum += mul_q15(above, load(rows[i] + x));
        }
        store(hn::Clamp(hn::ShiftRight<3>(sum), splat(0), splat(255)), lit + x);
    }
}

template <int Step, class Lit>
void find_ratios(const Lighting& lighting, const std::int16_t* HWY_RESTRICT luma, const Lit* HWY_RESTRICT lit,
                 int count, std::int16_t* HWY_RESTRICT ratios, std::int16_t* HWY_RESTRICT picked) {
    for (int x = 0; x < count; ++x) {
        picked[x] = luma[Step * x];
        ratios[x] = static_cast<std::int16_t>(lighting.ratio(luma[Step * x], lit[Step * x]));
    }
}

/// Lighting::lit_difference().
HWY_INLINE V16 lit_difference(const LumaLevels& levels, int cast, V16 difference, V16 luma, V16 ratio) {
    const V16 tinted =
        hn::Max(hn::Min(luma - splat(levels.black), hn::ShiftLeft<2>(splat(levels.white) - luma)), splat(0));
    return mul_q15(hn::ShiftLeft<6>(difference) - mul_q15(hn::ShiftLeft<6>(tinted), splat(cast)),
                   ratio + ratio);
}

enum ScratchRow { luma_row, lit_row, ratio_row, picked_row, first_channel_row, scratch_rows = 7 };

void light_channels(const CurveRows& curves, bool is_rgb, const std::array<std::int16_t*, 3>& channels,
                    LightScratch& scratch) {
    const Lighting& lighting = curves.lighting();
    const int width = curves.size().width;
    std::int16_t* lit = scratch.luma[lit_row];
    const std::int16_t* luma = scratch.luma[picked_row];
    const std::int16_t* ratios = scratch.luma[ratio_row];
    light_luma(lighting, scratch.bends, scratch.luma[luma_row], lit);
    find_ratios<1>(lighting, scratch.luma[luma_row], lit, width, scratch.luma[ratio_row],
                   scratch.luma[picked_row]);
    if (!is_rgb) std::copy_n(lit, width, channels[0]);
    const LumaLevels levels = lighting.levels;
    for (int c = is_rgb ? 0 : 1; c < 3; ++c) {
        std::int16_t* channel = channels[c];
        const int cast = lighting.cast[c];
        for (int x = 0; x < width; x += lanes) {
            const V16 before = load(luma + x);
            const V16 difference = lit_difference(
                levels, cast, load(channel + x) - (is_rgb ? before : splat(128)), before, load(ratios + x));
            store(hn::Clamp((is_rgb ? load(lit + x) : splat(128)) + difference, splat(0), splat(255)),
                  channel + x);
        }
    }
}

void light_planar_row(const CurveRows& curves, bool is_rgb, int y,
                      const std::array<std::int16_t*, 3>& channels, LightScratch& scratch) {
    const int width = curves.size().width;
    scratch.luma.resize(width, scratch_rows);
    std::int16_t* HWY_RESTRICT luma = scratch.luma[luma_row];
    const auto [red, green, blue] = channels;
    for (int x = 0; x < width; ++x)
        luma[x] = is_rgb ? static_cast<std::int16_t>(luma_of(red[x], green[x], blue[x])) : red[x];
    find_bends(curves, y, scratch.bends);
    light_channels(curves, is_rgb, channels, scratch);
}

void light_rgb_row(const CurveRows& curves, const std::uint8_t* HWY_RESTRICT from,
                   std::uint8_t* HWY_RESTRICT to, LightScratch& scratch) {
    const int width = curves.size().width;
    std::int16_t* HWY_RESTRICT red = scratch.luma[first_channel_row];
    std::int16_t* HWY_RESTRICT green = scratch.luma[first_channel_row + 1];
    std::int16_t* HWY_RESTRICT blue = scratch.luma[first_channel_row + 2];
    for (int x = 0; x < width; ++x) {
        red[x] = from[4 * x];
        green[x] = from[4 * x + 1];
        blue[x] = from[4 * x + 2];
    }
    light_channels(curves, true, {red, green, blue}, scratch);
    for (int x = 0; x < width; ++x) {
        to[4 * x] = static_cast<std::uint8_t>(red[x]);
        to[4 * x + 1] = static_cast<std::uint8_t>(green[x]);
        to[4 * x + 2] = static_cast<std::uint8_t>(blue[x]);
        to[4 * x + 3] = from[4 * x + 3];
    }
}

/// A shared sample goes by its top left pixel.
void light_chroma_row(const Lighting& lighting, const Frame& input, const Frame& output, int y,
                      LightScratch& scratch) {
    const Size shared = input.format.subsampling(1);
    const int count = input.format.plane_size(1).width;
    const auto find = shared.width == 2 ? find_ratios<2, std::uint8_t> : find_ratios<1, std::uint8_t>;
    find(lighting, scratch.luma[luma_row], output.planes[0].row(y), count, scratch.luma[ratio_row],
         scratch.luma[picked_row]);
    const std::int16_t* luma = scratch.luma[picked_row];
    const std::int16_t* ratios = scratch.luma[ratio_row];
    const LumaLevels levels = lighting.levels;
    for (const int c : {1, 2}) {
        // Only the output's rows may be read in whole vectors.
        std::uint8_t* row = output.planes[c].row(y / shared.height);
        std::memcpy(row, input.planes[c].row(y / shared.height), count);
        const int cast = lighting.cast[c];
        // Nothing has read the input's chroma yet, and the CPU's own prefetching stops at every page.
        const std::uint8_t* ahead = input.planes[c].row(
            std::min(y + 2 * shared.height, input.format.size.height - 1) / shared.height);
        for (int x = 0; x < count; x += lanes) {
            hwy::Prefetch(ahead + x);
            store(splat(128) + lit_difference(levels, cast, load(row + x) - splat(128), load(luma + x),
                                              load(ratios + x)),
                  row + x);
        }
    }
}

void light_band(const CurveRows& curves, const Frame& input, const Frame& output, bool color, int begin,
                int end, LightScratch& scratch) {
    const FrameFormat& format = input.format;
    const int band = Lighting::band(format.size.height);
    const int shared = format.subsampling(1).height;
    scratch.luma.resize(format.size.width, scratch_rows);
    for (int y = begin; y < end; ++y) {
        if (y == begin || y % band == 0) find_bends(curves, y, scratch.bends);
        load_luma<0>(input, y, scratch.luma[luma_row]);
        if (format.is_rgb()) {
            light_rgb_row(curves, input.planes[0].row(y), output.planes[0].row(y), scratch);
            continue;
        }
        light_luma(curves.lighting(), scratch.bends, scratch.luma[luma_row], output.planes[0].row(y));
        if (color && y % shared == 0) light_chroma_row(curves.lighting(), input, output, y, scratch);
        if (format.alpha) std::memcpy(output.planes[3].row(y), input.planes[3].row(y), format.size.width);
    }
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(spread_bend);
HWY_EXPORT(light_band);
HWY_EXPORT(light_planar_row);

void CurveRows::update(const Lighting& next, Size picture) {
    const bool same_grid = picture == size_ && next.nodes == lighting_.nodes;
    const bool same = same_grid && next.bends == lighting_.bends;
    lighting_ = next;
    size_ = picture;
    if (same) return;

    const Size nodes = next.nodes;
    rows_.resize(picture.width, nodes.height * Lighting::knot_count);
    fractions_.resize(picture.width, 1);
    std::array<int, Lighting::max_nodes> ends{};
    for (int x = 0; x < picture.width; ++x) {
        const auto [node, fraction] = Lighting::place(x, picture.width, nodes.width);
        fractions_[0][x] = static_cast<std::int16_t>(fraction);
        ends.at(node) = x + 1;
    }
    const auto spread = HWY_DYNAMIC_DISPATCH(spread_bend);
    for (int row = 0; row < nodes.height; ++row) {
        for (int knot = 0; knot < Lighting::knot_count; ++knot) {
            for (int node = 0, begin = 0; node + 1 < nodes.width; begin = std::max(begin, ends.at(node++))) {
                spread(next.bend(node, row, knot), next.bend(node + 1, row, knot), fractions_[0], begin,
                       ends.at(node), rows_[row * Lighting::knot_count + knot]);
            }
        }
    }
}

void light_rows(const CurveRows& curves, const Frame& input, const Frame& output, bool color, int begin,
                int end, LightScratch& scratch) {
    HWY_DYNAMIC_DISPATCH(light_band)(curves, input, output, color, begin, end, scratch);
}

void light_row(const CurveRows& curves, bool is_rgb, int y, const std::array<std::int16_t*, 3>& channels,
               LightScratch& scratch) {
    HWY_DYNAMIC_DISPATCH(light_planar_row)(curves, is_rgb, y, channels, scratch);
}

}  // namespace gobo
#endif
