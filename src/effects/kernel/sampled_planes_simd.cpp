#include "rgb_rows.hpp"
#include "rows.hpp"
#include "sampled_planes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/sampled_planes_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

void pair_rows(const std::uint8_t* upper, const std::uint8_t* lower, int count,
               std::uint8_t* HWY_RESTRICT out) {
    for (int x = 0; x < count; ++x) {
        out[2 * x] = upper[x];
        out[2 * x + 1] = lower[x];
    }
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(pair_rows);

void SampledPlanes::resize(int plane, Size size) {
    if (views_.at(plane).size == size) return;
    // A read in the last column takes in one more, which gets no weight.
    const PlaneView whole = planes_.at(plane).resize({size.width + 3, size.height + 2}, 2);
    fill(whole, 0);
    views_.at(plane) = {{whole.row(1) + 2, whole.plane.stride}, size, 2};
}

void SampledPlanes::copy_yuv(const Frame& frame, ThreadPool& threads) {
    for (int plane = 0; plane < 3; ++plane) {
        const PlaneView from = plane_view(frame, plane);
        resize(plane, from.size);
        for_row_bands(threads, from.size, 1, [&](int begin, int end) {
            for (int y = begin; y < end; ++y) {
                const std::uint8_t* lower = from.row(std::min(y + 1, from.size.height - 1));
                HWY_DYNAMIC_DISPATCH(pair_rows)(from.row(y), lower, from.size.width, views_.at(plane).row(y));
            }
        });
    }
}

void SampledPlanes::copy_rgb(const Frame& frame, ThreadPool& threads) {
    const Size size = frame.format.size;
    const int count = frame.format.alpha ? 4 : 3;
    for (int plane = 0; plane < count; ++plane) resize(plane, size);
    for_row_bands(threads, size, 1, [&](int begin, int end) {
        RgbReader reader(frame);
        std::array rows{RgbRowBuffer(size.width), RgbRowBuffer(size.width)};
        const auto read = [&](int y) {
            const RgbRow row = rows.at(y & 1).row();
            if (y < 0 || y == size.height) {
                for (std::uint8_t* channel : row) std::fill_n(channel, size.width, 0);
                return row;
            }
            reader.read(y, row);
            if (frame.format.alpha) premultiply(row, size.width);
            return row;
        };
        const int first = begin == 0 ? -1 : begin;
        RgbRow upper = read(first);
        for (int y = first; y < end; ++y) {
            const RgbRow lower = read(y + 1);
            for (int c = 0; c < count; ++c)
                HWY_DYNAMIC_DISPATCH(pair_rows)(upper.at(c), lower.at(c), size.width, views_.at(c).row(y));
            upper = lower;
        }
    });
}

}  // namespace gobo
#endif
