#include <algorithm>

#include "ascii_steps.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ascii/ascii_means_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "ascii/cell_sums-inl.hpp"
#include "kernel/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

void sum_columns(Plane plane, int top, int rows, int width, std::uint16_t* HWY_RESTRICT sums) {
    const std::uint8_t* first = plane.row(top);
    int x = 0;
    // Two vectors at once halve the cost of the short inner loop. Sums past 32767 wrap, into the right bits.
    for (; x + 2 * lanes <= width; x += 2 * lanes) {
        V16 left = splat(0);
        V16 right = splat(0);
        for (int y = 0; y < rows; ++y) {
            left += load(first + y * plane.stride + x);
            right += load(first + y * plane.stride + x + lanes);
        }
        store(left, sums + x);
        store(right, sums + x + lanes);
    }
    for (; x < width; ++x) {
        sums[x] = 0;
        for (int y = 0; y < rows; ++y) sums[x] += first[y * plane.stride + x];
    }
}

/// A float holds these totals exactly, and its quotient is near enough never to cross a whole number.
void divide(const std::int32_t* HWY_RESTRICT totals, int stride, int count, int divisor,
            std::int16_t* HWY_RESTRICT means) {
    const int half = divisor / 2;
    for (int i = 0; i < count; ++i) {
        means[i] = static_cast<std::int16_t>(static_cast<float>(totals[i * stride] + half) /
                                             static_cast<float>(divisor));
    }
}

/// The means of the cells from `first` on, pixel by pixel: for those that the picture's border cuts short.
void plain_means(const AsciiPlan& plan, const Frame& input, int row, int channel, int first,
                 std::int16_t* means) {
    const FrameFormat& format = input.format;
    const Size shared = format.subsampling(channel);
    const Plane plane = input.planes[format.is_rgb() ? 0 : channel];
    const int top = row * plan.cell.height;
    const int bottom = std::min(top + plan.cell.height, format.size.height);
    for (int column = first; column < plan.grid.width; ++column) {
        const int left = column * plan.cell.width;
        const int right = std::min(left + plan.cell.width, format.size.width);
        const int count = (right - left) * (bottom - top);
        int total = count / 2;
        for (int y = top; y < bottom; ++y) {
            const std::uint8_t* samples = plane.row(y / shared.height);
            for (int x = left; x < right; ++x)
                total += samples[format.is_rgb() ? 4 * x + channel : x / shared.width];
        }
        means[column] = static_cast<std::int16_t>(total / count);
    }
}

void means_row(const AsciiPlan& plan, const Frame& input, int row, AsciiCells& cells, AsciiScratch& scratch) {
    const FrameFormat& format = input.format;
    const int top = row * plan.cell.height;
    const int height = std::min(plan.cell.height, format.size.height - top);
    const int whole = format.size.width / plan.cell.width;
    scratch.sums.resize(format.plane_size(0).width, 1);
    scratch.totals.resize(4 * plan.grid.width, 1);
    std::uint16_t* sums = scratch.sums[0];
    std::int32_t* totals = scratch.totals[0];

    if (format.is_rgb()) {
        sum_columns(input.planes[0], top, height, 4 * whole * plan.cell.width, sums);
        sum_cells<4>(sums, plan.cell.width, whole, totals);
        for (int channel = 0; channel < 4; ++channel) {
            divide(totals + channel, 4, whole, plan.cell.width * height, cells.mean[channel][row]);
            plain_means(plan, input, row, channel, whole, cells.mean[channel][row]);
        }
        return;
    }
    for (int plane = 0; plane < format.plane_count(); ++plane) {
        const Size shared = format.subsampling(plane);
        const Size block{plan.cell.width / shared.width, height / shared.height};
        const int regular = height % shared.height == 0 ? whole : 0;
        sum_columns(input.planes[plane], top / shared.height, block.height, regular * block.width, sums);
        sum_cells<1>(sums, block.width, regular, totals);
        divide(totals, 1, regular, block.width * block.height, cells.mean[plane][row]);
        plain_means(plan, input, row, plane, regular, cells.mean[plane][row]);
    }
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(means_row);

void take_means(const AsciiPlan& plan, const Frame& input, int row, AsciiCells& cells,
                AsciiScratch& scratch) {
    HWY_DYNAMIC_DISPATCH(means_row)(plan, input, row, cells, scratch);
}

}  // namespace gobo
#endif
