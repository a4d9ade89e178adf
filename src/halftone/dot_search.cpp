#include "dot_search.hpp"

#include <bit>

#include "temporal_filter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dot_search.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "signals-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::halftone::HWY_NAMESPACE {
namespace {

// With e the dots less the picture, the error is Σ e·(e blurred), so changing a dot by a changes it by
//
//     2a·b + a²·peak        b being the blurred e there, and peak the blur's middle weight
//
// and a swap of two dots that differ by a changes it by
//
//     2a·(b − b') + 2a²·(peak − their weight on each other)

constexpr int reach = 5;
constexpr int window = 2 * reach + 1;
/// For each side, with 15 fraction bits: a Gaussian of σ = 2.4 for the tone, and 0.45 of one of σ = 1 against
/// clumps.
constexpr std::array<int, reach + 1> weights{6771, 5556, 3584, 2161, 1165, 533};
constexpr int peak = mul_q15(weights[0], weights[0]);
/// What a swap must gain, as a share of the peak. With less, dots shuffle for no gain that shows. A change of
/// level has no margin, since half the peak is already 5 levels of tone.
constexpr double swap_margin = 0.09;

/// Rows have this many spare cells before them, and more after.
constexpr int margin = 32;

class Sweep {
public:
    Sweep(const Pass<LevelQuantizer>& pass, Grid<const std::uint8_t> changes, Grid<std::uint8_t> dots,
          Grid<Signal> rows)
        : pass_(pass),
          levels_(pass.quantiser),
          changes_(changes),
          dots_(dots),
          rows_(rows),
          width_(pass.width()),
          darkest_(levels_.value(levels_.nearest({0}))[0]),
          lightest_(levels_.value(levels_.nearest({full}))[0]) {
        for (int i = 0; i < window; ++i) {
            const int weight = weights.at(std::abs(i - reach));
            spreads_[0].at(i) = static_cast<Signal>(weight);
            for (const int rows_away : {0, 1})
                spreads_.at(1 + rows_away).at(i) =
                    static_cast<Signal>(mul_q15(weight, weights.at(rows_away)));
        }
        const int slack = static_cast<int>(swap_margin * peak);
        swap_cost_ = peak - spreads_[2][reach] + slack;
        level_cost_ = (peak + 1) / 2;
    }

    void run() {
        for (int y = -reach; y <= reach; ++y) blur_across(y);
        blur_down(0);
        for (int y = 0; y < pass_.height(); ++y) {
            blur_across(y + 1 + reach);
            blur_down(y + 1);
            search_row(y);
            pass_.emit(y, {dots_.row(y), static_cast<std::size_t>(width_)});
        }
    }

    /// Of the scratch rows: values and errors blurred across for the latest rows, two of b, and two to work
    /// in.
    static constexpr int row_count = 2 * 16 + 4;

private:
    Signal* values(int y) const { return rows_.row(y & 15) + margin; }
    Signal* across(int y) const { return rows_.row(16 + (y & 15)) + margin; }
    Signal* blurred(int y) const { return rows_.row(32 + (y & 1)) + margin; }

    /// Errors are doubled, for one more bit. There are none outside the picture.
    void blur_across(int y) const {
        Signal* const result = across(y);
        if (y < 0 || y >= pass_.height()) return void(std::fill_n(result, width_ + margin, 0));
        Signal* const HWY_RESTRICT errors = rows_.row(34) + margin;
        Signal* const HWY_RESTRICT own = values(y);
        const std::uint8_t* const HWY_RESTRICT dots = dots_.row(y);
        const std::uint8_t* const HWY_RESTRICT input = pass_.input[0].row(y);
        const int width = width_;
        const bool is_binary = levels_.is_binary();
        const Signal* const table = levels_.value_table();
        for (int x = 0; !is_binary && x < width; ++x) own[x] = table[dots[x]];
        const bool is_ramp = pass_.tone.gain != 0;
        for (int x = 0; !is_ramp && x < width; ++x) errors[x] = pass_.tone.table[input[x]];
        const int later = std::min(y + 2, pass_.height() - 1);
        const std::array<const std::uint8_t*, 2> ahead{pass_.input[0].row(later), dots_.row(later)};
        const Ramp ramp(pass_.tone);
        const V darkest = splat(darkest_);
        const V lightest = splat(lightest_);
        for (int x = 0; x < width; x += lanes) {
            for (const std::uint8_t* row : ahead) hwy::Prefetch(row + x);
            const V value =
                is_binary ? hn::And(hn::Neg(load_bytes(dots + x)), splat(full)) : hn::LoadU(d, own + x);
            hn::StoreU(value, d, own + x);
            const V wanted =
                hn::Clamp(is_ramp ? ramp(input + x) : hn::LoadU(d, errors + x), darkest, lightest);
            hn::StoreU(hn::ShiftLeft<1>(value - wanted), d, errors + x);
        }
        std::fill_n(errors + width, margin, 0);
        std::array<const Signal*, window> taps{};
        for (int i = 0; i < window; ++i) taps[i] = errors + i - reach;
        blur(taps, result);
    }

    void blur_down(int y) const {
        std::array<const Signal*, window> taps{};
        for (int i = 0; i < window; ++i) taps[i] = across(y + i - reach);
        blur(taps, blurred(y));
    }

    HWY_INLINE void blur(const std::array<const Signal*, window>& taps, Signal* HWY_RESTRICT result) const {
        const int width = width_;
        for (int x = 0; x < width; x += lanes) {
            V sum = hn::MulFixedPoint15(hn::LoadU(d, taps[reach] + x), splat(weights[0]));
            for (int i = 1; i <= reach; ++i) {
                const V pair = hn::LoadU(d, taps[reach - i] + x) + hn::LoadU(d, taps[reach + i] + x);
                sum += hn::MulFixedPoint15(pair, splat(weights[i]));
            }
            hn::StoreU(sum, d, result + x);
        }
    }

    /// Sets a bit for each dot that improve() would change as things stand.
    void find_candidates(int y, std::uint8_t* HWY_RESTRICT bits) const {
        const std::uint8_t* const changes = changes_.row(y);
        const std::uint8_t* const later = changes_.row(std::min(y + 2, changes_.height - 1));
        const Signal* const here = values(y);
        const Signal* const below = values(y + 1);
        const Signal* const error = blurred(y);
        const Signal* const error_below = blurred(y + 1);
        const V cost = splat(2 * swap_cost_);
        const V level_limit = splat(mul_q15(2 * levels_.least_step(), level_cost_));
        const V darkest = splat(darkest_);
        const V lightest = splat(lightest_);
        for (int x = 0, width = width_; x < width; x += lanes) {
            hwy::Prefetch(later + x);
            const V mark = load_bytes(changes + x);
            const auto may_change = hn::And(mark != splat(Change::none), mark != splat(Change::renewed));
            const V value = hn::LoadU(d, here + x);
            const V own = hn::LoadU(d, error + x);
            const auto gain = [&](const Signal* other_value, const Signal* other_error) HWY_ATTR {
                const V step = hn::LoadU(d, other_value) - value;
                return hn::MulFixedPoint15(step,
                                           hn::LoadU(d, other_error) - own - hn::MulFixedPoint15(step, cost));
            };
            const V best = hn::Max(gain(here + x + 1, error + x + 1), gain(below + x, error_below + x));
            const auto too_light = hn::And(own > level_limit, value > darkest);
            const auto too_dark = hn::And(own < hn::Neg(level_limit), value < lightest);
            const auto found = hn::And(may_change, hn::Or(best > hn::Zero(d), hn::Or(too_light, too_dark)));
            if constexpr (lanes >= 8) {
                hn::StoreMaskBits(d, found, bits + static_cast<unsigned>(x) / 8);
            } else {
                std::array<std::uint8_t, 8> few{};
                hn::StoreMaskBits(d, found, few.data());
                bits[x / 8] = (x % 8 == 0 ? 0 : bits[x / 8]) | few[0] << x % 8;
            }
        }
    }

    /// A change settles the next few dots too, so they are passed over.
    void search_row(int y) const {
        auto* const bits = reinterpret_cast<std::uint8_t*>(rows_.row(35));
        find_candidates(y, bits);
        for (int left = 0; left < width_; left += 64) {
            std::uint64_t word = 0;
            std::memcpy(&word, bits + left / 8, sizeof word);
            if (width_ - left < 64) word &= (std::uint64_t{1} << (width_ - left)) - 1;
            while (word != 0) {
                const int at = std::countr_zero(word);
                improve(left + at, y);
                word &= ~(std::uint64_t{0b11111} << at);
            }
        }
    }

    void improve(int x, int y) const {
        const int value = values(y)[x];
        const int own = blurred(y)[x];
        const std::uint8_t level = levels_.nearest({value - own * 16384 / peak});
        const int change = 2 * (levels_.value(level)[0] - value);
        int best = -change * (own + mul_q15(change, level_cost_));
        int dx = 0;
        int dy = 0;
        // Diagonal neighbours would double the search, and lower the error no further.
        for (const int down : {0, 1}) {
            const int right = 1 - down;
            const int step = 2 * (values(y + down)[x + right] - value);
            const int gain = step * (blurred(y + down)[x + right] - own - mul_q15(step, swap_cost_));
            const bool is_best = x + right < width_ && y + down < pass_.height() && gain > std::max(best, 0);
            best = is_best ? gain : best;
            dx = is_best ? right : dx;
            dy = is_best ? down : dy;
        }
        if (best <= 0) return;
        if (dx + dy == 0) return set(x, y, y, level);
        const std::uint8_t mine = dots_.row(y)[x];
        set(x, y, y, dots_.row(y + dy)[x + dx]);
        set(x + dx, y + dy, y, mine);
    }

    /// `top` is the row that is being searched. Rows of b past the next one are still to be made from
    /// across().
    HWY_INLINE void set(int x, int y, int top, std::uint8_t level) const {
        const int value = levels_.value(level)[0];
        const hn::CappedTag<Signal, 16> part;
        const auto change = hn::Set(part, static_cast<Signal>(2 * (value - values(y)[x])));
        dots_.row(y)[x] = level;
        values(y)[x] = static_cast<Signal>(value);
        const std::array rows{across(y), blurred(y), blurred(y == top ? y + 1 : top)};
        for (int row = 0; row < 3; ++row) {
            for (int i = 0; i < window; i += static_cast<int>(hn::MaxLanes(part))) {
                Signal* const at = rows[row] + x - reach + i;
                hn::StoreU(
                    hn::LoadU(part, at) + hn::MulFixedPoint15(change, hn::LoadU(part, &spreads_[row][i])),
                    part, at);
            }
        }
    }

    const Pass<LevelQuantizer>& pass_;
    const LevelQuantizer& levels_;
    Grid<const std::uint8_t> changes_;
    Grid<std::uint8_t> dots_;
    Grid<Signal> rows_;
    int width_;
    int darkest_;
    int lightest_;
    /// A dot's weights on its row blurred across, on b in its own row, and on b in the next.
    std::array<std::array<Signal, 16>, 3> spreads_{};
    int swap_cost_ = 0;
    int level_cost_ = 0;
};

}  // namespace

void take_fresh_row(std::span<const std::uint8_t> fresh, std::uint8_t* changes, std::uint8_t* dots) {
    const hn::CappedTag<std::uint8_t, 32> bytes;
    const std::size_t step = hn::Lanes(bytes);
    const auto released = hn::Set(bytes, Change::released);
    std::array<std::uint8_t, 32> tail{};
    for (std::size_t x = 0; x < fresh.size(); x += step) {
        const auto mark = hn::LoadU(bytes, changes + x);
        if (hn::AllTrue(bytes, mark < released)) continue;
        const std::uint8_t* from = &fresh[x];
        if (x + step > fresh.size()) {
            std::copy(fresh.begin() + x, fresh.end(), tail.begin());
            from = tail.data();
        }
        hn::StoreU(hn::IfThenElse(mark < released, hn::LoadU(bytes, dots + x), hn::LoadU(bytes, from)), bytes,
                   dots + x);
        hn::StoreU(hn::IfThenZeroElse(mark == released, mark), bytes, changes + x);
    }
}

void sweep_dots(const Pass<LevelQuantizer>& pass, Grid<const std::uint8_t> changes, Grid<std::uint8_t> dots,
                Plane<Signal>& rows) {
    rows.resize(pass.width() + 2 * margin, Sweep::row_count);
    // Loads that cross a cache line cost twice as much. A row's spare cells leave room for the shift.
    Grid<Signal> aligned = rows.grid();
    while (reinterpret_cast<std::uintptr_t>(aligned.data) % 64 != 0) ++aligned.data;
    Sweep(pass, changes, dots, aligned).run();
}

}  // namespace gobo::halftone::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo::halftone {

HWY_EXPORT(sweep_dots);
HWY_EXPORT(take_fresh_row);

void take_fresh_dots(std::span<const std::uint8_t> fresh, std::uint8_t* changes, std::uint8_t* dots) {
    HWY_DYNAMIC_DISPATCH(take_fresh_row)(fresh, changes, dots);
}

void DotSearch::sweep(const Pass<LevelQuantizer>& pass, Grid<const std::uint8_t> changes,
                      Grid<std::uint8_t> dots) {
    HWY_DYNAMIC_DISPATCH(sweep_dots)(pass, changes, dots, rows_);
}

}  // namespace gobo::halftone
#endif
