#include <cstring>

#include "still_blocks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "autolight/still_blocks_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "kernel/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

void hold_block(const StillLimits& limits, Plane input, Plane held, Size size) {
    int total = 0;
    int sum = 0;
    int peak = 0;
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const int difference = input.row(y)[x] - held.row(y)[x];
            total += std::abs(difference);
            sum += difference;
            peak = std::max(peak, std::abs(difference));
        }
    }
    if (total <= limits.total && std::abs(sum) <= limits.sum && peak <= limits.peak) return;
    for (int y = 0; y < size.height; ++y) std::memcpy(held.row(y), input.row(y), size.width);
}

void hold_row(const StillLimits& limits, Plane input, Plane held, Size size) {
    int x = 0;
#if HWY_TARGET != HWY_SCALAR
    // A block is one 64-bit lane, and its sums are in the lane's low 16 bits.
    const hn::ScalableTag<std::uint8_t> d;
    const hn::Repartition<std::uint64_t, decltype(d)> d64;
    const hn::Repartition<std::int64_t, decltype(d)> signed64;
    const int step = static_cast<int>(hn::Lanes(d));
    const auto limit = [&](int value) HWY_ATTR { return hn::BitCast(d16, hn::Set(d64, value)); };
    for (; x + step <= size.width; x += step) {
        V16 rises = splat(0);
        V16 falls = splat(0);
        auto peak = hn::Zero(d);
        for (int y = 0; y < size.height; ++y) {
            hwy::Prefetch(input.row(y) + std::min(x + 256, size.width - 1));
            hwy::Prefetch(held.row(y) + std::min(x + 256, size.width - 1));
            const auto now = hn::LoadU(d, input.row(y) + x);
            const auto before = hn::LoadU(d, held.row(y) + x);
            const auto rise = hn::SaturatedSub(now, before);
            const auto fall = hn::SaturatedSub(before, now);
            rises += hn::BitCast(d16, hn::SumsOf8(rise));
            falls += hn::BitCast(d16, hn::SumsOf8(fall));
            peak = hn::Max(peak, hn::Or(rise, fall));
        }
        const auto past = hn::SaturatedSub(peak, hn::Set(d, static_cast<std::uint8_t>(limits.peak)));
        const V16 excess =
            hn::Max(hn::Max(rises + falls - limit(limits.total), hn::Abs(rises - falls) - limit(limits.sum)),
                    hn::BitCast(d16, hn::SumsOf8(past)));
        const auto changed = hn::BitCast(d, hn::BroadcastSignBit(hn::Neg(hn::BitCast(signed64, excess))));
        if (hn::AllTrue(d, changed == hn::Zero(d))) continue;
        for (int y = 0; y < size.height; ++y) {
            std::uint8_t* bytes = held.row(y) + x;
            hn::StoreU(hn::IfVecThenElse(changed, hn::LoadU(d, input.row(y) + x), hn::LoadU(d, bytes)), d,
                       bytes);
        }
    }
#endif
    for (; x < size.width; x += StillLimits::side) {
        hold_block(limits, {input.data + x, input.stride}, {held.data + x, held.stride},
                   {std::min(StillLimits::side, size.width - x), size.height});
    }
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(hold_row);

void hold_blocks(const StillLimits& limits, Plane input, Plane held, Size bytes, int begin, int end) {
    constexpr int side = StillLimits::side;
    const auto hold = HWY_DYNAMIC_DISPATCH(hold_row);
    for (int top = begin * side; top < end * side; top += side) {
        hold(limits, {input.row(top), input.stride}, {held.row(top), held.stride},
             {bytes.width, std::min(side, bytes.height - top)});
    }
}

}  // namespace gobo
#endif
