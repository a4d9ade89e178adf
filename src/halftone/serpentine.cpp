// Rows that turn at each end allow no wavefront. What comes from above is added to a whole row at once;
// only the taps along the row are left for the pixel loop.

#include <cmath>

#include "ostromoukhov.hpp"
#include "pass.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "serpentine.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "signals-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::halftone::HWY_NAMESPACE {

void read_signals(const Tone& tone, const std::uint8_t* codes, int count, Signal* signals) {
    const Ramp ramp(tone);
    int x = 0;
    for (; tone.gain > 0 && x + lanes <= count; x += lanes) hn::StoreU(ramp(codes + x), d, signals + x);
    for (; x < count; ++x) signals[x] = tone.table[codes[x]];
}

void add_errors(const Signal* errors, Signal weight, int count, Signal* sums) {
    for (int x = 0; x < count; x += lanes) {
        const V share = hn::MulFixedPoint15(hn::LoadU(d, errors + x), splat(weight));
        hn::StoreU(hn::SaturatedAdd(hn::LoadU(d, sums + x), share), d, sums + x);
    }
}

/// The most that each pixel may be and stay black, if nothing saturates.
void find_thresholds(const Pass<LevelQuantizer>& pass, const PassRow<LevelQuantizer>& row,
                     Signal* thresholds) {
    const V gain = splat(pass.nudge_gain);
    for (int x = 0; x < pass.width(); x += lanes) {
        V threshold = splat(full / 2) - nudge_of(row.nudges() + x, gain);
        if (row.last() != nullptr) threshold = threshold - binary_pull_of(row.last() + x);
        hn::StoreU(threshold, d, thresholds + x);
    }
}

/// Turns values into errors and levels.
void split_values(const Signal* thresholds, int count, Signal* values, std::uint8_t* levels) {
    for (int x = 0; x < count; x += lanes) {
        const V value = hn::LoadU(d, values + x);
        const auto white = value > hn::LoadU(d, thresholds + x);
        hn::StoreU(hn::IfThenElse(white, value - splat(full), value), d, values + x);
        hn::StoreU(hn::DemoteTo(d8, hn::IfThenElseZero(white, splat(1))), d8, levels + x);
    }
    std::fill_n(values + count, lanes, 0);
}

}  // namespace gobo::halftone::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo::halftone {
namespace {

HWY_EXPORT(read_signals);
HWY_EXPORT(add_errors);
HWY_EXPORT(find_thresholds);
HWY_EXPORT(split_values);

/// The latest few rows, for each channel, with zeros on both sides.
class RowRing {
public:
    RowRing(int width, int rows, int channels)
        : stride_(width + 3 * max_reach),
          rows_(rows),
          cells_(static_cast<std::size_t>(stride_) * rows * channels) {}

    Signal* at(int y, int channel) { return &cells_[(channel * rows_ + y % rows_) * stride_ + max_reach]; }

private:
    int stride_;
    int rows_;
    std::vector<Signal> cells_;
};

constexpr int direction_of(int y) {
    return y % 2 == 0 ? 1 : -1;
}

template <class Quantizer>
void run_row(PassRow<Quantizer>& row, int width, std::span<const FixedTap> along, RowRing& sums,
             RowRing& errors, int y) {
    const int direction = direction_of(y);
    std::array<Signal*, Quantizer::channels> own{};
    for (int c = 0; c < Quantizer::channels; ++c) own[c] = errors.at(y, c);
    for (int x = direction > 0 ? 0 : width - 1; x >= 0 && x < width; x += direction) {
        typename Quantizer::Value value;
        for (int c = 0; c < Quantizer::channels; ++c) {
            value[c] = sums.at(0, c)[x];
            for (const FixedTap& tap : along)
                value[c] = saturated(value[c] + mul_q15(own[c][x - tap.dx * direction], tap.weight));
        }
        value = row.settle(value, x);
        for (int c = 0; c < Quantizer::channels; ++c) own[c][x] = static_cast<Signal>(value[c]);
    }
}

/// Whether run_binary_row() gives what run_row() would. Errors that are only shared out stay small.
bool is_plain(const Pass<LevelQuantizer>& pass, std::span<const FixedTap> taps) {
    int total = 0;
    for (const FixedTap& tap : taps) {
        if (tap.weight < 0 || tap.weight == INT16_MAX || (tap.dy == 0 && tap.dx > 2)) return false;
        total += tap.weight - 1;
    }
    return pass.quantiser.is_binary() && total <= 32768;
}

/// Each pixel waits for the one before it, so the
/// product for the next is begun before this one's level is known, and corrected after.
template <int Direction, bool TwoTaps>
void find_values(const Signal* sums, const Signal* thresholds, int next, int after_next, int width,
                 Signal* values) {
    const std::ptrdiff_t end = Direction > 0 ? width : -1;
    std::ptrdiff_t x = Direction > 0 ? 0 : width - 1;
    int value = sums[x];
    int error = 0;
#pragma GCC unroll 4
    for (; x != end; x += Direction) {
        const int if_black =
            (sums[x + Direction] + (TwoTaps ? mul_q15(error, after_next) : 0)) * 32768 + 0x4000;
        const int white = (thresholds[x] - value) >> 31;
        values[x] = static_cast<Signal>(value);
        error = value - (white & full);
        value = (value * next + (if_black - (white & full * next))) >> 15;
    }
}

void run_binary_row(const Pass<LevelQuantizer>& pass, PassRow<LevelQuantizer>& row,
                    std::span<const FixedTap> along, const Signal* sums, Signal* thresholds, Signal* errors,
                    int y) {
    std::array<int, 3> weights{};
    for (const FixedTap& tap : along) weights.at(tap.dx) += tap.weight;
    if (y == 0 || pass.moves_threshold()) HWY_DYNAMIC_DISPATCH(find_thresholds)(pass, row, thresholds);
    constexpr std::array runs{find_values<1, false>, find_values<-1, false>, find_values<1, true>,
                              find_values<-1, true>};
    runs.at(y % 2 + (weights[2] != 0 ? 2 : 0))(sums, thresholds, weights[1], weights[2], pass.width(),
                                               errors);
    HWY_DYNAMIC_DISPATCH(split_values)(thresholds, pass.width(), errors, row.output());
}

/// The three weights for each code of the input.
using OstromoukhovWeights = std::array<std::array<int, 3>, 256>;

template <class Quantizer>
OstromoukhovWeights weights_by_code(const Pass<Quantizer>& pass, double strength) {
    OstromoukhovWeights table{};
    for (int code = 0; code < 256; ++code) {
        double way = static_cast<double>(pass.tone.table[code]) / full;
        if constexpr (Quantizer::channels == 1) way = pass.quantiser.bracket(pass.tone.table[code]).way;
        const auto level = std::clamp<long>(std::lround(way * 255), 0, 255);
        const auto& row = ostromoukhov_weights[std::min(level, 255 - level)];
        for (int i = 0; i < 3; ++i)
            table[code][i] =
                static_cast<int>(std::lround(32768 * strength * row[i] / (row[0] + row[1] + row[2])));
    }
    return table;
}

/// find_values() with a weight for each code. `above` is read one place past the row's end.
template <int Direction>
void find_varied_values(const std::uint8_t* codes, const Signal* tones, const OstromoukhovWeights& weights,
                        const Signal* thresholds, const int* above, int width, Signal* values, int* below) {
    const std::ptrdiff_t end = Direction > 0 ? width : -1;
    std::ptrdiff_t x = Direction > 0 ? 0 : width - 1;
    std::int64_t value = tones[x] + above[x];
    int under_last = 0;
    for (; x != end; x += Direction) {
        if (value != static_cast<Signal>(value)) [[unlikely]]
            value = saturated(static_cast<int>(value));
        const auto [ahead, behind, under] = weights[codes[x]];
        const std::int64_t if_black =
            std::int64_t{tones[x + Direction] + above[x + Direction]} * 32768 + 0x4000;
        const std::int64_t white = (thresholds[x] - value) >> 63;
        const auto error = static_cast<int>(value - (white & full));
        values[x] = static_cast<Signal>(value);
        value = (value * ahead + (if_black - (white & std::int64_t{full} * ahead))) >> 15;
        below[x - Direction] = under_last + mul_q15(error, behind);
        under_last = mul_q15(error, under);
    }
    below[end - Direction] = under_last;
}

void diffuse_binary_ostromoukhov(const Pass<LevelQuantizer>& pass, const OstromoukhovWeights& weights) {
    const int width = pass.width();
    RowRing rows(width, 1, 3);
    Signal* tones = rows.at(0, 0);
    Signal* thresholds = rows.at(0, 1);
    Signal* values = rows.at(0, 2);
    std::vector<int> above(width + 2);
    std::vector<int> below(width + 2);
    PassRow row(pass);
    for (int y = 0; y < pass.height(); ++y, std::swap(above, below)) {
        row.begin(y);
        const std::uint8_t* codes = pass.input[0].row(y);
        HWY_DYNAMIC_DISPATCH(read_signals)(pass.tone, codes, width, tones);
        if (y == 0 || pass.moves_threshold()) HWY_DYNAMIC_DISPATCH(find_thresholds)(pass, row, thresholds);
        (y % 2 == 0 ? find_varied_values<1> : find_varied_values<-1>)(codes, tones, weights, thresholds,
                                                                      &above[1], width, values, &below[1]);
        HWY_DYNAMIC_DISPATCH(split_values)(thresholds, width, values, row.output());
        row.finish();
    }
}

}  // namespace

template <class Quantizer>
void diffuse_serpentine(const Pass<Quantizer>& pass, std::span<const FixedTap> taps) {
    const int width = pass.width();
    const auto down = taps.first(std::ranges::count_if(taps, [](FixedTap tap) { return tap.dy > 0; }));
    const auto along = taps.subspan(down.size());
    RowRing sums(width, 1, Quantizer::channels);
    RowRing errors(width, taps.empty() ? 1 : taps.front().dy + 1, Quantizer::channels);
    RowRing thresholds(width, 1, 1);
    PassRow row(pass);
    for (int y = 0; y < pass.height(); ++y, row.finish()) {
        row.begin(y);
        for (int c = 0; c < Quantizer::channels; ++c) {
            HWY_DYNAMIC_DISPATCH(read_signals)(pass.tone, pass.input[c].row(y), width, sums.at(0, c));
            for (const FixedTap& tap : down) {
                if (tap.dy > y) continue;
                const Signal* from = errors.at(y - tap.dy, c) - tap.dx * direction_of(y - tap.dy);
                HWY_DYNAMIC_DISPATCH(add_errors)(from, tap.weight, width, sums.at(0, c));
            }
        }
        if constexpr (Quantizer::channels == 1) {
            if (is_plain(pass, taps)) {
                run_binary_row(pass, row, along, sums.at(0, 0), thresholds.at(0, 0), errors.at(y, 0), y);
                continue;
            }
        }
        run_row(row, width, along, sums, errors, y);
    }
}

// Its weights belong to the pixel that gives the error, so here errors are handed on and not gathered.
template <class Quantizer>
void diffuse_ostromoukhov(const Pass<Quantizer>& pass, double strength) {
    constexpr int channels = Quantizer::channels;
    const OstromoukhovWeights weights = weights_by_code(pass, strength);
    if constexpr (channels == 1) {
        if (pass.quantiser.is_binary()) return diffuse_binary_ostromoukhov(pass, weights);
    }
    const int width = pass.width();
    std::vector<typename Quantizer::Value> above(width + 2);
    std::vector<typename Quantizer::Value> below(width + 2);
    PassRow row(pass);
    for (int y = 0; y < pass.height(); ++y, std::swap(above, below)) {
        row.begin(y);
        const int direction = direction_of(y);
        typename Quantizer::Value carried{};
        for (int x = direction > 0 ? 0 : width - 1; x >= 0 && x < width; x += direction) {
            for (int c = 0; c < channels; ++c)
                carried[c] += pass.tone.table[pass.input[c].row(y)[x]] + above[x + 1][c];
            const auto error = row.settle(carried, x);
            for (int c = 0; c < channels; ++c) {
                const auto& [ahead, behind, under] = weights[pass.input[c].row(y)[x]];
                carried[c] = mul_q15(error[c], ahead);
                below[x + 1][c] = mul_q15(error[c], under);
                below[x + 1 - direction][c] += mul_q15(error[c], behind);
            }
        }
        below.front() = below.back() = {};
        row.finish();
    }
}

template void diffuse_serpentine(const Pass<LevelQuantizer>&, std::span<const FixedTap>);
template void diffuse_serpentine(const Pass<PaletteMap>&, std::span<const FixedTap>);
template void diffuse_ostromoukhov(const Pass<LevelQuantizer>&, double);
template void diffuse_ostromoukhov(const Pass<PaletteMap>&, double);

}  // namespace gobo::halftone
#endif
