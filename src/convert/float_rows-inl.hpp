// Compiled once for each SIMD target, hence Highway's kind of include guard.
#if defined(GOBO_FLOAT_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GOBO_FLOAT_ROWS_INL
#undef GOBO_FLOAT_ROWS_INL
#else
#define GOBO_FLOAT_ROWS_INL
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, 16> floats;
using Floats = hn::Vec<decltype(floats)>;
inline constexpr int float_lanes = static_cast<int>(hn::MaxLanes(floats));

HWY_INLINE Floats load_floats(const float* from) {
    return hn::LoadU(floats, from);
}

HWY_INLINE Floats load_floats(const std::uint8_t* from) {
    const hn::Rebind<std::uint8_t, decltype(floats)> bytes;
    return hn::ConvertTo(floats,
                         hn::PromoteTo(hn::RebindToSigned<decltype(floats)>(), hn::LoadU(bytes, from)));
}

// Neither of these reads or writes past `count`.

/// Writes `in * weight`, or adds it.
template <bool Adds, class T>
HWY_INLINE void scale_row(const T* in, float weight, int count, float* HWY_RESTRICT out) {
    int x = 0;
    for (; x + float_lanes <= count; x += float_lanes) {
        const Floats product = load_floats(in + x) * hn::Set(floats, weight);
        hn::StoreU(Adds ? product + load_floats(out + x) : product, floats, out + x);
    }
    for (; x < count; ++x) out[x] = static_cast<float>(in[x]) * weight + (Adds ? out[x] : 0);
}

HWY_INLINE void round_row(const float* in, int count, std::uint8_t* HWY_RESTRICT out) {
    const hn::Rebind<std::uint8_t, decltype(floats)> bytes;
    const hn::RebindToSigned<decltype(floats)> words;
    int x = 0;
    for (; x + float_lanes <= count; x += float_lanes) {
        const auto whole = hn::ConvertTo(words, load_floats(in + x) + hn::Set(floats, 0.5F));
        hn::StoreU(hn::DemoteTo(bytes, whole), bytes, out + x);
    }
    for (; x < count; ++x) out[x] = static_cast<std::uint8_t>(HWY_MIN(HWY_MAX(in[x] + 0.5F, 0.0F), 255.0F));
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
