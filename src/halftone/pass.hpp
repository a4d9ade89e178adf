#pragma once

#include "gobo/halftone.hpp"
#include "ladder.hpp"
#include "palette_map.hpp"

namespace gobo::halftone {

inline constexpr int max_reach = 32;
inline constexpr int max_weight = 8;

struct FixedTap {
    int dx;
    int dy;
    /// With 15 fraction bits.
    Signal weight;
};

void check_taps(std::span<const Tap> taps);

/// In the order in which a pixel adds them up: from the oldest error to the newest.
std::vector<FixedTap> fixed_taps(std::span<const Tap> taps, double strength);

/// One grid's worth of work. For each pixel and channel, with every sum saturating:
///
///     value  = clamp(tone[input] + Σ mul_q15(error of an earlier pixel, weight), least, most)
///     wanted = value + mul_q15(last output − value, pull · 128) + mul_q15((nudge − 128) · 256, nudge_gain)
///     output = nearest(wanted)
///     error  = value − output
///
/// So the pull and the nudge move the threshold, and never the tone.
template <class Quantiser>
struct Pass {
    using Index = typename Quantiser::Index;
    using Value = typename Quantiser::Value;
    static constexpr int channels = Quantiser::channels;

    const Quantiser& quantiser;
    const Tone& tone;
    std::array<Shades, channels> input;
    Grid<Index> output;
    /// These may be empty.
    Shades nudge;
    int nudge_gain = 0;
    Shades pull;
    Grid<const Index> last;

    bool moves_threshold() const { return nudge.data != nullptr || pull.data != nullptr; }

    int nudge_at(int x, int y) const {
        return nudge.data != nullptr ? mul_q15((nudge.row(y)[x] - 128) * 256, nudge_gain) : 0;
    }

    Value limited(Value value) const {
        for (int c = 0; c < channels; ++c)
            value[c] = std::clamp(value[c], quantiser.least()[c], quantiser.most()[c]);
        return value;
    }

    template <bool Saturating = true>
    Value wanted(Value value, int x, int y) const {
        const auto sum = [](int a, int b) { return Saturating ? saturated(a + b) : a + b; };
        if (pull.data != nullptr) {
            const Value before = quantiser.value(last.row(y)[x]);
            for (int c = 0; c < channels; ++c)
                value[c] = sum(value[c], mul_q15(sum(before[c], -value[c]), pull.row(y)[x] * 128));
        }
        for (int c = 0; c < channels; ++c) value[c] = sum(value[c], nudge_at(x, y));
        return value;
    }
};

// The ways to make a pass. Each is there for Ladder and, but for sub-blocks, for PaletteMap.

/// Raster order, as a SIMD wavefront.
void diffuse_raster(const Pass<Ladder>& pass, std::span<const FixedTap> taps, const Workers& workers);
void diffuse_raster(const Pass<PaletteMap>& pass, std::span<const FixedTap> taps, const Workers& workers);

template <class Quantiser>
void diffuse_serpentine(const Pass<Quantiser>& pass, std::span<const FixedTap> taps);

template <class Quantiser>
void diffuse_ostromoukhov(const Pass<Quantiser>& pass, double strength);

/// For a ladder of two levels.
void diffuse_sub_blocks(const Pass<Ladder>& pass, std::span<const Tap> taps, double strength,
                        std::span<const std::uint8_t> tiles, bool serpentine);

/// The instruction set that the wavefront runs on now, such as "AVX2".
const char* wavefront_target();

}  // namespace gobo::halftone
