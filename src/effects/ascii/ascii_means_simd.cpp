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
    const int whole = width >= 2 * lanes ? width : 0;
    // Two vectors at once halve the cost of the short inner loop. Sums past 32767 wrap, into the right bits.
    for (int start = 0; start < whole; start += 2 * lanes) {
        const int x = std::min(start, whole - 2 * lanes);
        V16 left = splat(0);
        V16 right = splat(0);
        for (int y = 0; y < rows; ++y) {
            left += load(first + y * plane.stride + x);
            right += load(first + y * plane.stride + x + lanes);
        }
        store(left, sums + x);
        store(right, sums + x + lanes);
    }
    for (int x = whole; x < width; ++x) {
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

/// For each of the interleaved channels of each cell: the totals of its left half, and of its right half.
template <int Channels>
HWY_INLINE void sum_halves(const std::uint16_t* HWY_RESTRICT columns, int width, int count,
                           std::int32_t* HWY_RESTRICT totals) {
    if (width % 2 == 0) return sum_cells<Channels>(columns, width / 2, 2 * count, totals);
    for (const int side : {0, 1})
        sum_any_runs<Channels>(columns + side * (width - width / 2) * Channels, width / 2, width, count, 2,
                               totals + side * Channels);
}

/// Leaves the sums of the columns of plane 0, which the means need too.
void tilts_row(const AsciiPlan& plan, const Frame& input, int row, AsciiCells& cells, AsciiScratch& scratch) {
    const bool rgb = input.format.is_rgb();
    const int whole = input.format.size.width / plan.cell.width;
    const int bytes = whole * plan.cell.width * (rgb ? 4 : 1);
    const int top = row * plan.cell.height;
    const int half = plan.cell.height / 2;
    for (const int part : {0, 1}) {
        std::uint16_t* sums = scratch.sums[part];
        std::int32_t* totals = scratch.totals[part];
        sum_columns(input.planes[0], top + part * (plan.cell.height - half), half, bytes, sums);
        rgb ? sum_halves<4>(sums, plan.cell.width, whole, totals)
            : sum_halves<1>(sums, plan.cell.width, whole, totals);
        for (int i = 0; rgb && i < 2 * whole; ++i)
            totals[i] = luma_of(totals[4 * i], totals[4 * i + 1], totals[4 * i + 2]);
    }
    std::uint16_t* HWY_RESTRICT sums = scratch.sums[0];
    const std::uint16_t* HWY_RESTRICT rest = scratch.sums[1];
    for (int x = 0; x < bytes; ++x) sums[x] += rest[x];
    const std::uint8_t* middle = input.planes[0].row(top + half);
    if (plan.cell.height % 2 != 0) {
        for (int x = 0; x < bytes; ++x) sums[x] += middle[x];
    }

    const std::int32_t* HWY_RESTRICT upper = scratch.totals[0];
    const std::int32_t* HWY_RESTRICT lower = scratch.totals[1];
    std::int16_t* HWY_RESTRICT across = cells.tilt[0][row];
    std::int16_t* HWY_RESTRICT down = cells.tilt[1][row];
    std::int16_t* HWY_RESTRICT twist = cells.tilt[2][row];
    const int pixels = 2 * half * (plan.cell.width / 2);
    const auto divisor = static_cast<float>(pixels);
    for (int x = 0; x < whole; ++x) {
        const int falling = lower[2 * x + 1] - upper[2 * x];
        const int rising = upper[2 * x + 1] - lower[2 * x];
        const int crossed = lower[2 * x + 1] + upper[2 * x] - upper[2 * x + 1] - lower[2 * x];
        across[x] = static_cast<std::int16_t>(static_cast<float>(falling + rising) / divisor);
        down[x] = static_cast<std::int16_t>(static_cast<float>(falling - rising) / divisor);
        twist[x] = static_cast<std::int16_t>(static_cast<float>(crossed) / divisor);
    }
    for (const CellPlane& tilt : cells.tilt) {
        for (int x = 0; x < whole; x += lanes) {
            const V16 lit = mul_q15(hn::ShiftLeft<7>(load(tilt[row] + x)), splat(plan.light_gain));
            store(hn::Clamp(lit, splat(-255), splat(255)), tilt[row] + x);
        }
    }
}

void means_row(const AsciiPlan& plan, const Frame& input, int row, AsciiCells& cells, AsciiScratch& scratch) {
    const FrameFormat& format = input.format;
    const int top = row * plan.cell.height;
    const int height = std::min(plan.cell.height, format.size.height - top);
    const int whole = format.size.width / plan.cell.width;
    scratch.sums.resize(format.plane_size(0).width, 2);
    scratch.totals.resize(8 * plan.grid.width, 2);
    const bool tilts = plan.by_shape && height == plan.cell.height;
    if (tilts) tilts_row(plan, input, row, cells, scratch);
    std::uint16_t* sums = scratch.sums[0];
    std::int32_t* totals = scratch.totals[0];

    if (format.is_rgb()) {
        if (!tilts) sum_columns(input.planes[0], top, height, 4 * whole * plan.cell.width, sums);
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
        if (plane > 0 || !tilts)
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
    const std::array means{cells.mean[0][row], cells.mean[1][row], cells.mean[2][row]};
    const bool rgb = plan.format.is_rgb();
    if (plan.lighting) light_row(cells.curves, rgb, row, means, scratch.light);
    if (!plan.by_shape) return;
    std::int16_t* luma = cells.luma[row];
    std::copy_n(means[0], plan.grid.width, luma);
    for (int x = 0; rgb && x < plan.grid.width; ++x)
        luma[x] = static_cast<std::int16_t>(luma_of(means[0][x], means[1][x], means[2][x]));
    cells.luma.extend(luma, AsciiPlan::outline_reach);
}

}  // namespace gobo
#endif
