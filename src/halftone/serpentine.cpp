// Rows that turn at each end allow no wavefront. What comes from above is added to a whole row at once;
// only the taps along the row are left for the pixel loop.

#include <cmath>

#include "ostromoukhov.hpp"
#include "pass.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "serpentine.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gobo::halftone::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void add_errors(const Signal* errors, Signal weight, int count, Signal* sums) {
    const hn::CappedTag<Signal, max_reach> d;
    for (int x = 0; x < count; x += static_cast<int>(hn::Lanes(d))) {
        const auto share = hn::MulFixedPoint15(hn::LoadU(d, errors + x), hn::Set(d, weight));
        hn::StoreU(hn::SaturatedAdd(hn::LoadU(d, sums + x), share), d, sums + x);
    }
}

}  // namespace gobo::halftone::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo::halftone {
namespace {

HWY_EXPORT(add_errors);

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

/// Decides one pixel, and gives its error.
template <class Quantiser, class Value = typename Quantiser::Value>
HWY_INLINE Value settle(const Pass<Quantiser>& pass, Value value, int x, int y) {
    value = pass.limited(value);
    const auto index = pass.quantiser.nearest(pass.moves_threshold() ? pass.wanted(value, x, y) : value);
    pass.output.row(y)[x] = index;
    const Value chosen = pass.quantiser.value(index);
    for (int c = 0; c < Quantiser::channels; ++c) value[c] = saturated(value[c] - chosen[c]);
    return value;
}

template <class Quantiser>
void run_row(const Pass<Quantiser>& pass, std::span<const FixedTap> along, RowRing& sums, RowRing& errors,
             int y) {
    const int direction = direction_of(y);
    const int width = pass.output.width;
    std::array<Signal*, Quantiser::channels> own{};
    for (int c = 0; c < Quantiser::channels; ++c) own[c] = errors.at(y, c);
    for (int x = direction > 0 ? 0 : width - 1; x >= 0 && x < width; x += direction) {
        typename Quantiser::Value value;
        for (int c = 0; c < Quantiser::channels; ++c) {
            value[c] = sums.at(0, c)[x];
            for (const FixedTap& tap : along)
                value[c] = saturated(value[c] + mul_q15(own[c][x - tap.dx * direction], tap.weight));
        }
        value = settle(pass, value, x, y);
        for (int c = 0; c < Quantiser::channels; ++c) own[c][x] = static_cast<Signal>(value[c]);
    }
}

/// Whether run_binary_row() gives what run_row() would. Errors that are only shared out stay small.
bool is_plain(const Pass<Ladder>& pass, std::span<const FixedTap> taps) {
    int total = 0;
    for (const FixedTap& tap : taps) {
        if (tap.weight < 0 || tap.weight == INT16_MAX || (tap.dy == 0 && tap.dx > 2)) return false;
        total += tap.weight - 1;
    }
    return pass.quantiser.is_binary() && total <= 32768;
}

/// The common case. Each pixel waits for the one before it, so the product for the next is begun before
/// this one's level is known, and mended after.
template <bool Moved>
void run_binary_row(const Pass<Ladder>& shared, std::span<const FixedTap> along, const Signal* sums,
                    Signal* errors, int y) {
    const Pass<Ladder> pass = shared;
    std::array<int, 3> weights{};
    for (const FixedTap& tap : along) weights.at(tap.dx) += tap.weight;
    const int direction = direction_of(y);
    const int next = weights[1];
    const int after_next = weights[2];
    std::uint8_t* const levels = pass.output.row(y);
    int x = direction > 0 ? 0 : pass.output.width - 1;
    int value = sums[x];
    int error = 0;
    for (int count = pass.output.width; count > 0; --count, x += direction) {
        const int if_black = (sums[x + direction] + mul_q15(error, after_next)) * 32768 + 0x4000;
        const int white = (full / 2 - (Moved ? pass.template wanted<false>({value}, x, y)[0] : value)) >> 31;
        error = value - (white & full);
        errors[x] = static_cast<Signal>(error);
        levels[x] = static_cast<std::uint8_t>(-white);
        value = (value * next + (if_black - (white & full * next))) >> 15;
    }
}

template <class Quantiser>
void read_row(const Pass<Quantiser>& pass, int channel, int y, Signal* to) {
    std::ranges::transform(std::span(pass.input[channel].row(y), pass.output.width), to,
                           [&](std::uint8_t code) { return pass.tone.table[code]; });
}

/// Ostromoukhov's three weights for each code of the input.
template <class Quantiser>
std::array<std::array<int, 3>, 256> weights_by_code(const Pass<Quantiser>& pass, double strength) {
    std::array<std::array<int, 3>, 256> table{};
    for (int code = 0; code < 256; ++code) {
        double way = static_cast<double>(pass.tone.table[code]) / full;
        if constexpr (Quantiser::channels == 1) way = pass.quantiser.bracket(pass.tone.table[code]).way;
        const auto level = std::clamp<long>(std::lround(way * 255), 0, 255);
        const auto& row = ostromoukhov_weights[std::min(level, 255 - level)];
        for (int i = 0; i < 3; ++i)
            table[code][i] =
                static_cast<int>(std::lround(32768 * strength * row[i] / (row[0] + row[1] + row[2])));
    }
    return table;
}

}  // namespace

template <class Quantiser>
void diffuse_serpentine(const Pass<Quantiser>& pass, std::span<const FixedTap> taps) {
    const int width = pass.output.width;
    const auto down = taps.first(std::ranges::count_if(taps, [](FixedTap tap) { return tap.dy > 0; }));
    const auto along = taps.subspan(down.size());
    RowRing sums(width, 1, Quantiser::channels);
    RowRing errors(width, taps.empty() ? 1 : taps.front().dy + 1, Quantiser::channels);
    for (int y = 0; y < pass.output.height; ++y) {
        for (int c = 0; c < Quantiser::channels; ++c) {
            read_row(pass, c, y, sums.at(0, c));
            for (const FixedTap& tap : down) {
                if (tap.dy > y) continue;
                const Signal* from = errors.at(y - tap.dy, c) - tap.dx * direction_of(y - tap.dy);
                HWY_DYNAMIC_DISPATCH(add_errors)(from, tap.weight, width, sums.at(0, c));
            }
        }
        if constexpr (Quantiser::channels == 1) {
            if (is_plain(pass, taps)) {
                const auto run = pass.moves_threshold() ? run_binary_row<true> : run_binary_row<false>;
                run(pass, along, sums.at(0, 0), errors.at(y, 0), y);
                continue;
            }
        }
        run_row(pass, along, sums, errors, y);
    }
}

// Its weights belong to the pixel that gives the error, so here errors are handed on and not gathered.
template <class Quantiser>
void diffuse_ostromoukhov(const Pass<Quantiser>& pass, double strength) {
    constexpr int channels = Quantiser::channels;
    const auto weights = weights_by_code(pass, strength);
    const int width = pass.output.width;
    std::vector<typename Quantiser::Value> above(width + 2);
    std::vector<typename Quantiser::Value> below(width + 2);
    for (int y = 0; y < pass.output.height; ++y, std::swap(above, below)) {
        const int direction = direction_of(y);
        typename Quantiser::Value carried{};
        for (int x = direction > 0 ? 0 : width - 1; x >= 0 && x < width; x += direction) {
            for (int c = 0; c < channels; ++c)
                carried[c] += pass.tone.table[pass.input[c].row(y)[x]] + above[x + 1][c];
            const auto error = settle(pass, carried, x, y);
            for (int c = 0; c < channels; ++c) {
                const auto& [ahead, behind, under] = weights[pass.input[c].row(y)[x]];
                carried[c] = mul_q15(error[c], ahead);
                below[x + 1][c] = mul_q15(error[c], under);
                below[x + 1 - direction][c] += mul_q15(error[c], behind);
            }
        }
        below.front() = below.back() = {};
    }
}

template void diffuse_serpentine(const Pass<Ladder>&, std::span<const FixedTap>);
template void diffuse_serpentine(const Pass<PaletteMap>&, std::span<const FixedTap>);
template void diffuse_ostromoukhov(const Pass<Ladder>&, double);
template void diffuse_ostromoukhov(const Pass<PaletteMap>&, double);

}  // namespace gobo::halftone
#endif
