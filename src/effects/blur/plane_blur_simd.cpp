#include <cmath>

#include "plane_blur.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "blur/plane_blur_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "float_rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

using Axis = PlaneBlur::Axis;
constexpr int ring_rows = 2 * Axis::most_reach + 1;

/// Sums the rows of one row of blocks, times their weights if there are any. The last row repeats.
void sum_rows(PlaneView from, const PlaneView* weights, int top, int rows, float* HWY_RESTRICT sums) {
    const int count = from.row_bytes();
    std::fill_n(sums, count, 0.0F);
    for (int y = top; y < top + rows; ++y) {
        const int row = std::min(y, from.size.height - 1);
        const std::uint8_t* in = from.row(row);
        if (weights == nullptr) {
            scale_row<true>(in, 1, count, sums);
            continue;
        }
        const std::uint8_t* weight = weights->row(row);
        int x = 0;
        for (; x + float_lanes <= count; x += float_lanes)
            hn::StoreU(load_floats(sums + x) + load_floats(in + x) * load_floats(weight + x), floats,
                       sums + x);
        for (; x < count; ++x) sums[x] += static_cast<float>(in[x] * weight[x]);
    }
}

/// Sums each block's columns, in place, and repeats the ends into the margins.
void sum_columns(float* row, int width, int channels, const Axis& axis) {
    const int blocks = ceil_div(width, axis.block);
    if (axis.block > 1) {
        const int end = blocks * axis.block * channels;
        for (int x = width * channels; x < end; ++x) row[x] = row[x - channels];
        // Whole vectors sum a block at every place, which is quicker than summing only those that are kept.
        for (int x = 0; x < end; x += float_lanes) {
            Floats sum = load_floats(row + x);
            for (int i = 1; i < axis.block; ++i) sum += load_floats(row + x + i * channels);
            hn::StoreU(sum, floats, row + x);
        }
        for (int c = 0; c < channels; ++c) {
            for (int block = 1; block < blocks; ++block)
                row[block * channels + c] = row[block * axis.block * channels + c];
        }
    }
    for (int i = 0; i < axis.reach * channels; ++i) {
        row[-1 - i] = row[channels - 1 - i];
        row[blocks * channels + i] = row[(blocks - 1) * channels + i];
    }
}

/// `at[i]` is the input that lies `i` taps from the middle.
void convolve(const float* const* at, const Axis& axis, int count, float* HWY_RESTRICT out) {
    for (int x = 0; x < count; x += float_lanes) {
        Floats sum = load_floats(at[0] + x) * hn::Set(floats, axis.taps[0]);
        for (int i = 1; i <= axis.reach; ++i)
            sum += (load_floats(at[-i] + x) + load_floats(at[i] + x)) * hn::Set(floats, axis.taps[i]);
        hn::StoreU(sum, floats, out + x);
    }
}

/// With weights it blurs two planes, the weighted input and the weights, and divides.
void blur_blocks(PlaneView from, PlaneView to, const Axis& across, const Axis& down,
                 const PlaneBlur::Weights* weights, Rows<float>& rows) {
    const int planes = weights != nullptr ? 2 : 1;
    const int count = to.row_bytes();
    // With room for two of the widest blocks past the end.
    rows.resize(from.row_bytes() + 2 * 4 * std::max(across.block, 96), planes * (ring_rows + 1));
    const auto ring = [&](int plane, int y) { return rows[plane * (ring_rows + 1) + 1 + y % ring_rows]; };
    const auto spare = [&](int plane) { return rows[plane * (ring_rows + 1)]; };
    std::array<const float*, ring_rows> taps{};
    const float** const at = &taps[Axis::most_reach];
    int next = 0;
    for (int y = 0; y < to.size.height; ++y) {
        for (; next <= std::min(y + down.reach, to.size.height - 1); ++next) {
            for (int plane = 0; plane < planes; ++plane) {
                sum_rows(plane == 0 ? from : weights->plane, plane + 1 < planes ? &weights->plane : nullptr,
                         next * down.block, down.block, spare(0));
                sum_columns(spare(0), from.size.width, from.channels, across);
                for (int i = -across.reach; i <= across.reach; ++i) at[i] = spare(0) + i * from.channels;
                convolve(at, across, count, ring(plane, next));
            }
        }
        for (int plane = 0; plane < planes; ++plane) {
            for (int i = -down.reach; i <= down.reach; ++i)
                at[i] = ring(plane, std::clamp(y + i, 0, to.size.height - 1));
            convolve(at, down, count, spare(plane));
        }
        for (int x = 0; weights != nullptr && x < count; x += float_lanes) {
            const Floats total = load_floats(spare(1) + x);
            const Floats least = hn::Set(floats, 1e-9F);
            hn::StoreU(hn::IfThenElse(total > least, load_floats(spare(0) + x) / hn::Max(total, least),
                                      hn::Set(floats, weights->otherwise)),
                       floats, spare(0) + x);
        }
        round_row(spare(0), count, to.row(y));
    }
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {
namespace {
HWY_EXPORT(blur_blocks);
}  // namespace

PlaneBlur::Axis::Axis(double sigma)
    : block(std::max(1, static_cast<int>(sigma / 1.5))),
      reach(std::min(static_cast<int>(std::ceil(2.6 * sigma / block)), most_reach)) {
    // Taking means and enlarging them again blur a little by themselves.
    const double variance = std::max(sigma * sigma / (block * block) - (block > 1 ? 0.25 : 0), 1e-6);
    const auto bell = [&](int i) { return std::exp(-0.5 * i * i / variance); };
    double total = 0;
    for (int i = -reach; i <= reach; ++i) total += bell(i);
    for (int i = 0; i <= reach; ++i) taps.at(i) = static_cast<float>(bell(i) / total / block);
}

void PlaneBlur::operator()(PlaneView from, PlaneView to, double sigma_x, double sigma_y,
                           const Weights* weights) {
    const Axis across(sigma_x);
    const Axis down(sigma_y);
    const auto [width, height] = from.size;
    const Size grid{ceil_div(width, across.block), ceil_div(height, down.block)};
    // So that no later width allocates.
    blocks_.resize(from.size, from.channels);
    const bool is_whole = across.block == 1 && down.block == 1;
    const PlaneView blocks = is_whole ? to : blocks_.resize(grid, from.channels);
    HWY_DYNAMIC_DISPATCH(blur_blocks)(from, blocks, across, down, weights, rows_);
    if (is_whole) return;
    const Region picture{.width = 1.0 * width / (grid.width * across.block),
                         .height = 1.0 * height / (grid.height * down.block)};
    enlarge_(blocks, picture, to, Filter::linear);
}

}  // namespace gobo
#endif
