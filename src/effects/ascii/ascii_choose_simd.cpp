#include <algorithm>

#include "ascii_steps.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ascii/ascii_choose_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "kernel/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

void pick_strokes(const AsciiPlan& plan, int row, const AsciiCells& cells) {
    const std::int16_t* leaders = cells.leader[row + 1];
    const std::int16_t* leads = cells.lead[row + 1];
    const std::ptrdiff_t down = cells.lead[row + 2] - leads;
    for (int x = 0; x < plan.grid.width; x += lanes) {
        const V16 leader = load(leaders + x);
        const V16 lead = load(leads + x);
        const auto rival = [&](std::ptrdiff_t away) HWY_ATTR {
            return hn::IfThenElseZero(load(leaders + x + away) == leader, load(leads + x + away));
        };
        const V16 odd_column = hn::And(hn::Iota(d16, x), splat(1));
        const V16 to_match =
            hn::IfThenElse(leader == splat(horizontal), hn::Max(rival(-down), rival(down)) + splat(row % 2),
                           hn::Max(rival(-1), rival(1)) + odd_column);
        store(hn::IfThenElse(lead < hn::Max(to_match, splat(plan.needed)), splat(no_direction), leader),
              cells.stroke[row] + x);
    }
}

void hold_colors(const AsciiPlan& plan, int row, const AsciiCells& cells) {
    for (int x = 0; x < plan.grid.width; x += lanes) {
        V16 change = splat(0);
        for (int c = 0; c < 3; ++c)
            change = hn::Max(change, hn::Abs(load(cells.mean[c][row] + x) - load(cells.held[c][row] + x)));
        for (int c = 0; c < 3; ++c) {
            std::int16_t* held = cells.held[c][row] + x;
            store(hn::IfThenElse(change > splat(plan.deadband), load(cells.mean[c][row] + x), load(held)),
                  held);
        }
    }
}

HWY_INLINE V16 above_black(const AsciiPlan& plan, const AsciiCells& cells, int channel, int row, int x) {
    return hn::ShiftLeft<7>(load(cells.held[channel][row] + x) - splat(plan.black[channel]));
}

void choose_row(const AsciiPlan& plan, int row, AsciiCells& cells, AsciiScratch& scratch) {
    const int columns = plan.grid.width;
    pick_strokes(plan, row, cells);
    hold_colors(plan, row, cells);

    // First the places in the gain table, and then the gains.
    scratch.lookups.resize(columns, 1);
    std::int16_t* HWY_RESTRICT gains = scratch.lookups[0];
    const std::int16_t* strokes = cells.stroke[row];
    for (int x = 0; x < columns; x += lanes) {
        V16 peak = splat(0);
        for (const auto& weights : plan.to_rgb) {
            V16 sum = splat(0);
            for (int c = 0; c < 3; ++c)
                sum += mul_q15(above_black(plan, cells, c, row, x), splat(weights[c]));
            peak = hn::Max(peak, sum);
        }
        store(hn::Min(peak, splat(255)) +
                  hn::IfThenZeroElse(load(strokes + x) == splat(no_direction), splat(256)),
              gains + x);
    }

    std::int16_t* HWY_RESTRICT glyphs = cells.glyph[row];
    const std::array<const std::int16_t*, 3> held{cells.held[0][row], cells.held[1][row], cells.held[2][row]};
    const bool rgb = plan.format.is_rgb();
    for (int x = 0; x < columns; ++x) {
        glyphs[x] = static_cast<std::int16_t>(
            plan.glyph_for_luma[rgb ? luma_of(held[0][x], held[1][x], held[2][x]) : held[0][x]]);
        gains[x] = static_cast<std::int16_t>(plan.gain[gains[x]]);
    }

    for (int x = 0; x < columns; x += lanes) {
        const V16 stroke = load(strokes + x);
        store(hn::IfThenElse(stroke == splat(no_direction), load(glyphs + x),
                             stroke + splat(plan.first_stroke)),
              glyphs + x);
        for (int c = 0; c < 3; ++c) {
            const V16 boosted =
                splat(plan.black[c]) + mul_q15(above_black(plan, cells, c, row, x), load(gains + x));
            store(plan.mono ? splat(plan.foreground[c]) : hn::Clamp(boosted, splat(0), splat(255)),
                  cells.ink[c][row] + x);
        }
    }
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(choose_row);

void choose_cells(const AsciiPlan& plan, int row, AsciiCells& cells, AsciiScratch& scratch) {
    HWY_DYNAMIC_DISPATCH(choose_row)(plan, row, cells, scratch);
}

}  // namespace gobo
#endif
