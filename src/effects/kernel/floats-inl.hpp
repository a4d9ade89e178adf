// Compiled once for each SIMD target, hence Highway's kind of include guard.
#if defined(GOBO_KERNEL_FLOATS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GOBO_KERNEL_FLOATS_INL
#undef GOBO_KERNEL_FLOATS_INL
#else
#define GOBO_KERNEL_FLOATS_INL
#endif

#include <hwy/cache_control.h>

#include "byte_plane.hpp"
#include "float_rows-inl.hpp"
#include "kernel/gather.hpp"
#include "kernel/rows.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

inline constexpr hn::RebindToSigned<decltype(floats)> ints;
using Ints = hn::Vec<decltype(ints)>;

HWY_INLINE Floats all(float value) {
    return hn::Set(floats, value);
}

/// x, x + 1, and so on.
HWY_INLINE Floats counting_from(int x) {
    return hn::Iota(floats, 0) + all(static_cast<float>(x));
}

HWY_INLINE Floats clamp(Floats value, float low, float high) {
    return hn::Min(hn::Max(value, all(low)), all(high));
}

HWY_INLINE Floats mix(Floats from, Floats to, Floats share) {
    return from + (to - from) * share;
}

/// The nearest whole number to a value from 0 to 2²³, which adding 2²³ leaves in the low bits. Highway's
/// conversions also guard against overflow, which takes four more instructions.
HWY_INLINE Ints nearest(Floats value) {
    return hn::And(hn::BitCast(ints, value + all(1 << 23)), hn::Set(ints, (1 << 23) - 1));
}

/// Rounds, and saturates.
HWY_INLINE void store_bytes(Floats value, std::uint8_t* to) {
    const hn::RebindToUnsigned<decltype(floats)> words;
    const hn::Rebind<std::uint8_t, decltype(floats)> bytes;
    hn::StoreU(hn::TruncateTo(bytes, hn::BitCast(words, clamp(value, 0, 255) + all(1 << 23))), bytes, to);
}

/// A field of `Bits` bits in each word.
template <int Shift, int Bits = 8>
HWY_INLINE Floats field_of(Ints words) {
    return hn::ConvertTo(floats, hn::And(hn::ShiftRight<Shift>(words), hn::Set(ints, (1 << Bits) - 1)));
}

/// Reads between the values of a row that is being enlarged. The places must be from 0, and rise by at most
/// 1 a lane: then all lie within one vector, and a shuffle takes the place of a gather.
class RowSampler {
public:
    explicit RowSampler(Floats places)
        : whole_(nearest(hn::Floor(places))),
          share_(places - hn::Floor(places)),
          first_(hn::GetLane(whole_)) {}

    HWY_INLINE Floats operator()(const float* row) const {
        const auto picks = hn::IndicesFromVec(floats, whole_ - hn::Set(ints, first_));
        return mix(hn::TableLookupLanes(load_floats(row + first_), picks),
                   hn::TableLookupLanes(load_floats(row + first_ + 1), picks), share_);
    }

private:
    Ints whole_;
    Floats share_;
    int first_;
};

/// Reads a row's worth of places in SampledPlanes as a GPU would: bilinear to 1/256 of a sample.
class PlaneSampler {
public:
    /// What lies past a plane: its edge, repeated; or its border of zeros.
    enum class Outside { edge, zero };

    explicit PlaneSampler(int width, Outside outside = Outside::edge)
        : border_(outside == Outside::zero ? 1 : 0) {
        words_.resize(width, 2);
        shares_.resize(width, 2);
    }

    /// `place(x)` gives the columns and rows for outputs from `x`. The first sample's centre is at 0, 0. They
    /// then hold for every plane of this one's size.
    template <class Place>
    HWY_INLINE void aim(const PlaneView& plane, int count, Place place) {
        count_ = round_up(count, float_lanes);
        const auto border = static_cast<float>(border_);
        const auto last_column = static_cast<float>(plane.size.width - 1) + border;
        const auto last_row = static_cast<float>(plane.size.height - 1) + border;
        const Ints stride = hn::Set(ints, static_cast<int>(plane.plane.stride));
        std::int32_t* offsets = words_[0];
        const std::array shares{shares_[0], shares_[1]};
        // From the border's corner. Adding 2¹⁵ leaves 15 whole bits and 8 of fraction in the low bits.
        const auto fixed = [&](Floats at, float last) HWY_ATTR {
            return hn::BitCast(ints, clamp(at, -border, last) + all((1 << 15) + 1));
        };
        const std::uint8_t* corner = corner_of(plane);
        for (int i = 0; i < count; i += float_lanes) {
            const std::array<Floats, 2> at = place(i);
            const Ints x = fixed(at[0], last_column);
            const Ints y = fixed(at[1], last_row);
            const Ints whole = hn::Set(ints, (1 << 15) - 1);
            const Ints offset = hn::And(hn::ShiftRight<8>(y), whole) * stride +
                                hn::ShiftLeft<1>(hn::And(hn::ShiftRight<8>(x), whole));
            hn::Store(offset, ints, offsets + i);
            // The reads leap from row to row, which the CPU's own prefetching does not follow.
            hwy::Prefetch(corner + hn::GetLane(offset));
            hn::Store(field_of<0>(x) * all(1.0F / 256), floats, shares[0] + i);
            hn::Store(field_of<0>(y) * all(1.0F / 256), floats, shares[1] + i);
        }
    }

    /// Calls `take(x, values)` for each vector.
    template <class Take>
    HWY_INLINE void read(const PlaneView& plane, Take take) const {
        const int count = count_;
        std::int32_t* words = words_[1];
        const std::array<const float*, 2> shares{shares_[0], shares_[1]};
        gather_words(corner_of(plane), words_[0], count, words);
        for (int i = 0; i < count; i += float_lanes) {
            const Ints four = hn::Load(ints, words + i);
            const Floats across = load_floats(shares[0] + i);
            take(i, mix(mix(field_of<0>(four), field_of<16>(four), across),
                        mix(field_of<8>(four), field_of<24>(four), across), load_floats(shares[1] + i)));
        }
    }

private:
    static const std::uint8_t* corner_of(const PlaneView& plane) { return plane.row(-1) - 2; }

    int border_;
    /// The offsets, and what is at them.
    Rows<std::int32_t> words_;
    /// Toward the next column, and the next row.
    Rows<float> shares_;
    int count_ = 0;
};

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
