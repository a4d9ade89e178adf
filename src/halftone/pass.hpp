#pragma once

#include <limits>

#include "gobo/halftone.hpp"
#include "level_quantizer.hpp"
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
void fix_taps(std::span<const Tap> taps, double strength, std::vector<FixedTap>& fixed);

/// A still pixel keeps its last output until its error is 1 / (1 − pull) times the usual. 15 fraction bits.
inline constexpr int pull = 32768 * 2 / 5;
/// Between black and white, how far a still pixel's last output moves its threshold.
inline constexpr int binary_pull = full / 4;

/// One grid's worth of work. For each pixel and channel, with every sum saturating:
///
///     value  = clamp(tone[input] + Σ mul_q15(error of an earlier pixel, weight), least, most)
///     wanted = value + mul_q15(last output − value, pull) + mul_q15((nudge − 128) · 256, nudge_gain)
///     output = nearest(wanted)
///     error  = value − output
///
/// So the pull and the nudge move the threshold, and never the tone. Between black and white the pull is
/// simply ± binary_pull.
template <class Quantizer>
struct Pass {
    using Index = typename Quantizer::Index;
    using Value = typename Quantizer::Value;
    static constexpr int channels = Quantizer::channels;
    /// In `last`, for a pixel that has moved and so has no pull.
    static constexpr Index moved = std::numeric_limits<Index>::max();

    const Quantizer& quantiser;
    const Tone& tone;
    std::array<Shades, channels> input;
    /// No row is read again once it has been given out.
    RowSink<Index> emit;
    /// These may be empty. A row of nudges has 64 spare bytes after it.
    std::function<void(int y, std::uint8_t* row)> nudges;
    int nudge_gain = 0;
    Grid<const Index> last;

    int width() const { return input[0].width; }
    int height() const { return input[0].height; }
    bool moves_threshold() const { return nudges || last.data != nullptr; }
};

/// One row of a pass, for the methods that go a pixel at a time.
template <class Quantizer>
class PassRow {
public:
    using Index = typename Quantizer::Index;
    using Value = typename Quantizer::Value;

    explicit PassRow(const Pass<Quantizer>& pass)
        : pass_(pass), nudges_(pass.width() + 64, 128), output_(pass.width() + 64) {}

    void begin(int y) {
        y_ = y;
        if (pass_.nudges) pass_.nudges(y, nudges_.data());
        if (pass_.last.data != nullptr) last_ = pass_.last.row(y);
    }

    void finish() const { pass_.emit(y_, {output_.data(), static_cast<std::size_t>(pass_.width())}); }

    const std::uint8_t* nudges() const { return nudges_.data(); }
    const Index* last() const { return last_; }
    Index* output() { return output_.data(); }

    Value wanted(Value value, int x) const {
        if (last_ != nullptr && last_[x] != Pass<Quantizer>::moved) {
            const Value before = pass_.quantiser.value(last_[x]);
            for (int c = 0; c < Quantizer::channels; ++c) {
                const int toward = pass_.quantiser.is_binary()
                                       ? (2 * last_[x] - 1) * binary_pull
                                       : mul_q15(saturated(before[c] - value[c]), pull);
                value[c] = saturated(value[c] + toward);
            }
        }
        if (pass_.nudges) {
            for (int& channel : value)
                channel = saturated(channel + mul_q15((nudges_[x] - 128) * 256, pass_.nudge_gain));
        }
        return value;
    }

    /// Decides one pixel, and gives its error.
    Value settle(Value value, int x) {
        const Quantizer& quantiser = pass_.quantiser;
        for (int c = 0; c < Quantizer::channels; ++c)
            value[c] = std::clamp(value[c], quantiser.least()[c], quantiser.most()[c]);
        const Index index = quantiser.nearest(wanted(value, x));
        const Value chosen = quantiser.value(index);
        output_[x] = index;
        for (int c = 0; c < Quantizer::channels; ++c) value[c] = saturated(value[c] - chosen[c]);
        return value;
    }

private:
    const Pass<Quantizer>& pass_;
    int y_ = 0;
    std::vector<std::uint8_t> nudges_;
    const Index* last_ = nullptr;
    std::vector<Index> output_;
};

// The ways to make a pass. Each is there for LevelQuantizer and, but for sub-blocks, for PaletteMap.

/// Raster order, as a SIMD wavefront.
void diffuse_raster(const Pass<LevelQuantizer>& pass, std::span<const FixedTap> taps, const Workers& workers);
void diffuse_raster(const Pass<PaletteMap>& pass, std::span<const FixedTap> taps, const Workers& workers);

template <class Quantizer>
void diffuse_serpentine(const Pass<Quantizer>& pass, std::span<const FixedTap> taps);

template <class Quantizer>
void diffuse_ostromoukhov(const Pass<Quantizer>& pass, double strength);

/// For two levels.
void diffuse_sub_blocks(const Pass<LevelQuantizer>& pass, std::span<const Tap> taps, double strength,
                        std::span<const std::uint8_t> tiles, bool serpentine);

/// The instruction set that the wavefront runs on now, such as "AVX2".
const char* wavefront_target();

}  // namespace gobo::halftone
