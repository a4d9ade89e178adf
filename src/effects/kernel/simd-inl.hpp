// Compiled once for each SIMD target, hence Highway's kind of include guard.
#if defined(GOBO_KERNEL_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GOBO_KERNEL_SIMD_INL
#undef GOBO_KERNEL_SIMD_INL
#else
#define GOBO_KERNEL_SIMD_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <cstdint>

#include "frame.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The kernels work in signed 16-bit lanes.
inline constexpr hn::ScalableTag<std::int16_t> d16;
using V16 = hn::Vec<decltype(d16)>;
inline constexpr int lanes = static_cast<int>(hn::MaxLanes(d16));
static_assert(!HWY_HAVE_SCALABLE, "the kernels need vectors of a known size");

HWY_INLINE V16 splat(int value) {
    return hn::Set(d16, static_cast<std::int16_t>(value));
}

HWY_INLINE V16 load(const std::int16_t* from) {
    return hn::LoadU(d16, from);
}

HWY_INLINE V16 load(const std::uint8_t* from) {
    return hn::PromoteTo(d16, hn::LoadU(hn::Rebind<std::uint8_t, decltype(d16)>(), from));
}

/// Bytes saturate.
template <class T>
HWY_INLINE void store(V16 value, T* to) {
    const hn::Rebind<T, decltype(d16)> d;
    if constexpr (sizeof(T) == 1) {
        hn::StoreU(hn::DemoteTo(d, value), d, to);
    } else {
        hn::StoreU(hn::BitCast(d, value), d, to);
    }
}

HWY_INLINE V16 mul_q15(V16 value, V16 fraction) {
    return hn::MulFixedPoint15(value, fraction);
}

/// These two are as in fixed_point.hpp.
HWY_INLINE V16 blend_factor(V16 from, V16 to) {
    return hn::ShiftLeft<7>(to - from) + hn::ShiftRight<1>(to - from);
}

HWY_INLINE V16 blend(V16 from, V16 to, V16 weight) {
    return from + mul_q15(weight, blend_factor(from, to));
}

/// Writes the luma of row `y`, shifted left by `Shift`. Reads nothing past the row's end.
template <int Shift>
void load_luma(const Frame& frame, int y, std::int16_t* HWY_RESTRICT luma) {
    const std::uint8_t* HWY_RESTRICT row = frame.planes[0].row(y);
    const int width = frame.format.size.width;
    int x = 0;
    if (!frame.format.is_rgb()) {
        for (; x + lanes <= width; x += lanes) store(hn::ShiftLeft<Shift>(load(row + x)), luma + x);
        for (; x < width; ++x) luma[x] = static_cast<std::int16_t>(row[x] << Shift);
        return;
    }
    const hn::Rebind<std::uint8_t, decltype(d16)> d8;
    const hn::RebindToUnsigned<decltype(d16)> du16;
    for (; x + lanes <= width; x += lanes) {
        hn::Vec<decltype(d8)> r, g, b, a;
        hn::LoadInterleaved4(d8, row + 4 * x, r, g, b, a);
        const auto sum = hn::PromoteTo(du16, r) * hn::Set(du16, luma_weights[0]) +
                         hn::PromoteTo(du16, g) * hn::Set(du16, luma_weights[1]) +
                         hn::PromoteTo(du16, b) * hn::Set(du16, luma_weights[2]) + hn::Set(du16, 128);
        store(hn::BitCast(d16, hn::ShiftLeft<Shift>(hn::ShiftRight<8>(sum))), luma + x);
    }
    for (; x < width; ++x) {
        luma[x] = static_cast<std::int16_t>(luma_of(row[4 * x], row[4 * x + 1], row[4 * x + 2]) << Shift);
    }
}

/// The 3x3 Sobel gradient at the middle of three rows.
template <class D, class T = hn::TFromD<D>>
HWY_INLINE void sobel(D d, const T* above, const T* here, const T* below, hn::Vec<D>& gx, hn::Vec<D>& gy) {
    const auto falling = hn::LoadU(d, below + 1) - hn::LoadU(d, above - 1);
    const auto rising = hn::LoadU(d, above + 1) - hn::LoadU(d, below - 1);
    const auto across = hn::LoadU(d, here + 1) - hn::LoadU(d, here - 1);
    const auto down = hn::LoadU(d, below) - hn::LoadU(d, above);
    gx = falling + rising + across + across;
    gy = falling - rising + down + down;
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
