#include <algorithm>

#include "ascii_steps.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ascii/ascii_votes_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "ascii/cell_sums-inl.hpp"
#include "kernel/blur-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

/// The sum of each two neighbours, from two vectors' worth of them.
HWY_INLINE V16 pair_sums(const std::uint8_t* from) {
#if HWY_TARGET == HWY_SCALAR
    return splat(from[0] + from[1]);
#else
    const hn::RebindToUnsigned<decltype(d16)> du16;
    const auto pairs = hn::BitCast(du16, hn::LoadU(hn::ScalableTag<std::uint8_t>(), from));
    return hn::BitCast(d16, hn::And(pairs, hn::Set(du16, 255)) + hn::ShiftRight<8>(pairs));
#endif
}

/// Row `y` of the samples at a step of 2. `spare` is two rows as wide as the picture.
void halve_luma(const Frame& input, int y, std::int16_t* HWY_RESTRICT samples, Rows<std::int16_t>& spare) {
    constexpr int shift = blur_bits - 2;
    const auto [width, height] = input.format.size;
    const int second = std::min(2 * y + 1, height - 1);
    const auto rest = [&](int from, const auto* upper, const auto* lower) HWY_ATTR {
        for (int x = from; x < width / 2; ++x) {
            samples[x] = static_cast<std::int16_t>(
                (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]) << shift);
        }
        if (width % 2 != 0)
            samples[width / 2] =
                static_cast<std::int16_t>((upper[width - 1] + lower[width - 1]) << (shift + 1));
    };
    if (input.format.is_rgb()) {
        spare.resize(width, 2);
        load_luma<0>(input, 2 * y, spare[0]);
        load_luma<0>(input, second, spare[1]);
        rest(0, spare[0], spare[1]);
        return;
    }
    const std::uint8_t* upper = input.planes[0].row(2 * y);
    const std::uint8_t* lower = input.planes[0].row(second);
    // A live frame is not in cache, and the CPU's own prefetching stops at every page.
    const int later = std::min(2 * y + 4, height - 1);
    const std::array ahead{input.planes[0].row(later), input.planes[0].row(std::min(later + 1, height - 1))};
    const int chroma_row = later / input.format.subsampling(1).height;
    const std::array chroma{input.planes[1].row(chroma_row), input.planes[2].row(chroma_row)};
    int x = 0;
    for (; 2 * (x + lanes) <= width; x += lanes) {
        for (const std::uint8_t* row : ahead) hwy::Prefetch(row + 2 * x);
        for (const std::uint8_t* row : chroma) hwy::Prefetch(row + x);
        store(hn::ShiftLeft<shift>(pair_sums(upper + 2 * x) + pair_sums(lower + 2 * x)), samples + x);
    }
    rest(x, upper, lower);
}

/// Adds one row's votes to a tally for each direction and column. A line is −1 in the map, as SIMD
/// comparisons leave it; turning the gradient round changes no direction.
void tally_row(const std::int8_t* above, const std::int8_t* here, const std::int8_t* below,
               const Rows<std::uint8_t>& tallies) {
    const hn::ScalableTag<std::int8_t> d;
    const hn::ScalableTag<std::uint8_t> du;
    const std::array rows{tallies[vertical], tallies[horizontal], tallies[rising], tallies[falling]};
    const int width = tallies.width();
    for (int x = 0; x < width; x += static_cast<int>(hn::Lanes(d))) {
        hn::Vec<decltype(d)> gx, gy;
        sobel(d, above + x, here + x, below + x, gx, gy);
        const auto across = hn::Abs(gx);
        const auto down = hn::Abs(gy);
        // On a map of 0 and 1, a ratio of 2 divides the gradients just as tan 22.5° does.
        const auto is_vertical = across > down + down;
        const auto is_horizontal = down > across + across;
        const auto slanted = hn::AndNot(hn::Or(is_vertical, is_horizontal), across + down > hn::Set(d, 2));
        const auto opposed = hn::Xor(gx, gy) < hn::Zero(d);
        const std::array votes{is_vertical, is_horizontal, hn::AndNot(opposed, slanted),
                               hn::And(opposed, slanted)};
        for (int i = 0; i < direction_count; ++i) {
            hn::Store(hn::Load(du, rows[i] + x) - hn::BitCast(du, hn::VecFromMask(d, votes[i])), du,
                      rows[i] + x);
        }
    }
}

/// For the views, in which the tallies are those of row `y` alone.
void show_row(const AsciiPlan& plan, const std::int8_t* lines, const Rows<std::uint8_t>& tallies,
              std::uint8_t* shown) {
    for (int x = 0; x < plan.samples.width; ++x) {
        shown[x] = no_direction;
        if (plan.view == AsciiSettings::View::lines) {
            if (lines[x] != 0) shown[x] = no_direction + 1;
            continue;
        }
        for (int i = 0; i < direction_count; ++i) {
            if (tallies[i][x] != 0) shown[x] = i;
        }
    }
}

void find_leaders(const AsciiPlan& plan, int row, AsciiCells& cells, AsciiScratch& scratch) {
    const int columns = plan.grid.width;
    for (int i = 0; i < direction_count; ++i) {
        std::fill(scratch.tallies[i] + plan.samples.width,
                  scratch.tallies[i] + columns * plan.samples_a_cell.width, 0);
        sum_cells<1>(scratch.tallies[i], plan.samples_a_cell.width, columns, scratch.votes[i]);
    }
    for (int x = 0; x < columns; x += lanes) {
        const V16 stroke = load(cells.stroke[row] + x);
        std::array<V16, direction_count> votes;
        for (int i = 0; i < direction_count; ++i) {
            votes[i] = load(scratch.votes[i] + x) + hn::IfThenElseZero(stroke == splat(i), splat(plan.bonus));
        }
        V16 leader = splat(no_direction);
        V16 most = splat(0);
        V16 lead = splat(0);
        for (int i = 0; i < direction_count; ++i) {
            leader = hn::IfThenElse(votes[i] > most, splat(i), leader);
            lead = hn::IfThenElse(votes[i] > most, votes[i] - votes[crossing(i)], lead);
            most = hn::Max(votes[i], most);
        }
        store(leader, cells.leader[row + 1] + x);
        store(lead, cells.lead[row + 1] + x);
    }
    std::fill_n(cells.lead[row + 1] + columns, AsciiPlan::outline_reach, 0);
}

template <int Narrow, int Wide>
void vote_rows(const AsciiPlan& plan, const Frame& input, int begin, int end, AsciiCells& cells,
               AsciiScratch& scratch) {
    const int width = plan.samples.width;
    const int height = plan.samples.height;
    Rows<std::int8_t>& lines = scratch.lines;
    lines.resize(width, 3);
    scratch.tallies.resize(width, direction_count);
    scratch.votes.resize(plan.grid.width, direction_count);
    BlurPair<Narrow, Wide> blurs(plan.blurs, plan.samples, scratch.blur);
    const auto fetch = [&](int y, std::int16_t* samples) HWY_ATTR {
        plan.step == 2 ? halve_luma(input, y, samples, scratch.luma)
                       : load_luma<blur_bits>(input, y, samples);
    };

    int next = std::max(begin * plan.samples_a_cell.height - 1, 0);
    for (int row = begin; row < end; ++row) {
        const int top = row * plan.samples_a_cell.height;
        for (int y = top; y < std::min(top + plan.samples_a_cell.height, height); ++y) {
            const int below = std::min(y + 1, height - 1);
            for (; next <= below; ++next) {
                std::int8_t* line = lines.ring(next);
                blurs.blur_row(next, fetch,
                               [line, threshold = plan.line_threshold](int x, V16 narrow, V16 wide) HWY_ATTR {
                                   store(hn::VecFromMask(d16, wide - narrow > splat(threshold)), line + x);
                               });
                lines.extend(line, 1);
            }
            if (y == top || plan.shows_samples()) scratch.tallies.fill(0);
            tally_row(lines.ring(std::max(y - 1, 0)), lines.ring(y), lines.ring(below), scratch.tallies);
            if (plan.shows_samples()) show_row(plan, lines.ring(y), scratch.tallies, cells.shown[y]);
        }
        find_leaders(plan, row, cells, scratch);
        take_means(plan, input, row, cells, scratch);
    }
}

void vote_band(const AsciiPlan& plan, const Frame& input, int begin, int end, AsciiCells& cells,
               AsciiScratch& scratch) {
    // Those of the default cell, and of the cells just under it.
    const auto has_radii = [&](int narrow, int wide) {
        return plan.blurs.narrow.radius == narrow && plan.blurs.wide.radius == wide;
    };
    const auto vote = has_radii(2, 3) ? vote_rows<2, 3> : has_radii(2, 4) ? vote_rows<2, 4> : vote_rows<0, 0>;
    vote(plan, input, begin, end, cells, scratch);
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(vote_band);

void count_votes(const AsciiPlan& plan, const Frame& input, int begin, int end, AsciiCells& cells,
                 AsciiScratch& scratch) {
    HWY_DYNAMIC_DISPATCH(vote_band)(plan, input, begin, end, cells, scratch);
}

}  // namespace gobo
#endif
