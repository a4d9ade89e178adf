// Compiled once for each SIMD target, hence Highway's kind of include guard.
#if defined(GOBO_HALFTONE_SIGNALS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GOBO_HALFTONE_SIGNALS_INL
#undef GOBO_HALFTONE_SIGNALS_INL
#else
#define GOBO_HALFTONE_SIGNALS_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "pass.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::halftone::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<Signal, 32> d;
inline constexpr hn::Rebind<std::uint8_t, decltype(d)> d8;
using V = hn::Vec<decltype(d)>;
inline constexpr int lanes = static_cast<int>(hn::MaxLanes(d));

HWY_INLINE V splat(int value) {
    return hn::Set(d, static_cast<Signal>(value));
}

HWY_INLINE V load_bytes(const std::uint8_t* from) {
    return hn::PromoteTo(d, hn::LoadU(d8, from));
}

/// A tone that is a ramp.
struct Ramp {
    explicit Ramp(const Tone& tone)
        : black(splat(tone.black)), span(splat(tone.span)), gain(splat(tone.gain)) {}

    HWY_INLINE V operator()(const std::uint8_t* codes) const {
        return hn::MulFixedPoint15(hn::ShiftLeft<7>(hn::Clamp(load_bytes(codes) - black, hn::Zero(d), span)),
                                   gain);
    }

    V black;
    V span;
    V gain;
};

HWY_INLINE V nudge_of(const std::uint8_t* nudges, V gain) {
    return hn::MulFixedPoint15(hn::ShiftLeft<8>(load_bytes(nudges) - splat(128)), gain);
}

HWY_INLINE V binary_pull_of(const std::uint8_t* last) {
    const V level = load_bytes(last);
    return hn::IfThenElse(level == hn::Zero(d), splat(-binary_pull),
                          hn::IfThenElseZero(level == splat(1), splat(binary_pull)));
}

}  // namespace gobo::halftone::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
