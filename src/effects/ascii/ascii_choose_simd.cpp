#include <algorithm>

#include "ascii_steps.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ascii/ascii_choose_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "kernel/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

/// Turns each cell's stroke to none unless it is on a long outline. `before` holds last frame's strokes.
void keep_long_strokes(const AsciiPlan& plan, int row, const AsciiCells& cells, const std::int16_t* before) {
    const int last = plan.grid.height - 1;
    std::int16_t* strokes = cells.stroke[row];
    for (int x = 0; x < plan.grid.width; x += lanes) {
        V16 stroke = load(strokes + x);
        const V16 least = hn::IfThenElse(load(before + x) == stroke, splat(plan.outline_step * 3 / 4),
                                         splat(plan.outline_step));
        for (int direction = 0; direction < direction_count; ++direction) {
            const auto drawn = stroke == splat(direction);
            if (hn::AllFalse(d16, drawn)) continue;
            const Size along = AsciiPlan::outlines[direction].along;
            const Size across = AsciiPlan::outlines[direction].across;
            const auto luma = [&](int steps, int side) HWY_ATTR {
                return load(
                    cells.luma[std::clamp(row + steps * along.height + side * across.height, 0, last)] + x +
                    steps * along.width + side * across.width);
            };
            V16 lowest = splat(255);
            V16 highest = splat(-255);
            for (int steps = -1; steps <= 1; ++steps) {
                const V16 rise = luma(steps, 1) - luma(steps, -1);
                lowest = hn::Min(lowest, rise);
                highest = hn::Max(highest, rise);
            }
            V16 weakest = splat(plan.needed);
            for (const int steps : {-2, -1, 1, 2}) {
                const int other = std::clamp(row + steps * along.height, -1, last + 1) + 1;
                const int column = x + steps * along.width;
                weakest = hn::Min(weakest,
                                  hn::IfThenElseZero(load(cells.leader[other] + column) == splat(direction),
                                                     load(cells.lead[other] + column)));
            }
            const auto is_long =
                hn::Or(hn::Max(lowest, hn::Neg(highest)) > least, weakest == splat(plan.needed));
            stroke = hn::IfThenElse(hn::AndNot(is_long, drawn), splat(no_direction), stroke);
        }
        store(stroke, strokes + x);
    }
}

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

void hold_cells(const AsciiPlan& plan, int row, const AsciiCells& cells) {
    for (int x = 0; x < plan.grid.width; x += lanes) {
        const auto distance = [&](const CellPlane& now, const CellPlane& held)
                                  HWY_ATTR { return hn::Abs(load(now[row] + x) - load(held[row] + x)); };
        V16 change = splat(0);
        for (int c = 0; c < 3; ++c) {
            change = hn::Max(change, distance(cells.mean[c], cells.held[c]));
            if (plan.by_shape)
                change = hn::Max(change, hn::ShiftRight<1>(distance(cells.tilt[c], cells.held_tilt[c])));
        }
        const auto follow = [&](const CellPlane& now, const CellPlane& held) HWY_ATTR {
            store(hn::IfThenElse(change > splat(plan.deadband), load(now[row] + x), load(held[row] + x)),
                  held[row] + x);
        };
        for (int c = 0; c < 3; ++c) {
            follow(cells.mean[c], cells.held[c]);
            if (plan.by_shape) follow(cells.tilt[c], cells.held_tilt[c]);
        }
    }
}

HWY_INLINE V16 above_black(const AsciiPlan& plan, const AsciiCells& cells, int channel, int row, int x) {
    return hn::ShiftLeft<7>(load(cells.held[channel][row] + x) - splat(plan.black[channel]));
}

void find_glyphs(const AsciiPlan& plan, int row, const AsciiCells& cells,
                 const std::int16_t* HWY_RESTRICT luma) {
    const int columns = plan.grid.width;
    std::int16_t* HWY_RESTRICT glyphs = cells.glyph[row];
    if (plan.by_shape) {
        for (int x = 0; x < columns; x += lanes) {
            V16 offset = splat(0);
            for (int i = 0; i < 3; ++i) {
                const V16 steps =
                    mul_q15(hn::ShiftLeft<6>(load(cells.held_tilt[i][row] + x)), splat(plan.tilt_factors[i]));
                offset += splat(ShapeTable::stride[i]) *
                          hn::Clamp(steps, splat(-ShapeTable::reach[i]), splat(ShapeTable::reach[i]));
            }
            store(offset, glyphs + x);
        }
        const std::uint8_t* shapes = plan.shapes.data();
        for (int x = 0; x < columns; ++x) glyphs[x] = shapes[plan.glyph_for_luma[luma[x]] + glyphs[x]];
    } else {
        for (int x = 0; x < columns; ++x) glyphs[x] = static_cast<std::int16_t>(plan.glyph_for_luma[luma[x]]);
    }
    for (int x = 0; x < columns; x += lanes) {
        const V16 stroke = load(cells.stroke[row] + x);
        store(hn::IfThenElse(stroke == splat(no_direction), load(glyphs + x),
                             stroke + splat(plan.first_stroke)),
              glyphs + x);
    }
}

void find_mono_colors(const AsciiPlan& plan, int row, const AsciiCells& cells,
                      const std::int16_t* HWY_RESTRICT luma, std::int16_t* HWY_RESTRICT tones) {
    for (int x = 0; x < plan.grid.width; ++x)
        tones[x] = static_cast<std::int16_t>(plan.tone_for_luma[luma[x]]);
    for (int x = 0; x < plan.grid.width; x += lanes) {
        const V16 tone = load(tones + x);
        const V16 ink = splat(255) - hn::IfThenElseZero(load(cells.stroke[row] + x) == splat(no_direction),
                                                        blend(splat(plan.shading), splat(0), tone));
        const V16 ground = blend(splat(0), splat(plan.fill), tone);
        for (int c = 0; c < 3; ++c) {
            store(blend(splat(plan.background[c]), splat(plan.foreground[c]), ink), cells.ink[c][row] + x);
            store(blend(splat(plan.background[c]), splat(plan.foreground[c]), ground),
                  cells.ground[c][row] + x);
        }
    }
}

void find_source_colors(const AsciiPlan& plan, int row, const AsciiCells& cells,
                        std::int16_t* HWY_RESTRICT gains) {
    // First the places in the gain table, and then the gains.
    const int columns = plan.grid.width;
    for (int x = 0; x < columns; x += lanes) {
        V16 peak = splat(0);
        for (const auto& weights : plan.to_rgb) {
            V16 sum = splat(0);
            for (int c = 0; c < 3; ++c)
                sum += mul_q15(above_black(plan, cells, c, row, x), splat(weights[c]));
            peak = hn::Max(peak, sum);
        }
        store(hn::Min(peak, splat(255)) +
                  hn::IfThenZeroElse(load(cells.stroke[row] + x) == splat(no_direction), splat(256)),
              gains + x);
    }
    for (int x = 0; x < columns; ++x) gains[x] = static_cast<std::int16_t>(plan.gain[gains[x]]);
    for (int x = 0; x < columns; x += lanes) {
        for (int c = 0; c < 3; ++c) {
            const V16 boosted =
                splat(plan.black[c]) + mul_q15(above_black(plan, cells, c, row, x), load(gains + x));
            store(hn::Clamp(boosted, splat(0), splat(255)), cells.ink[c][row] + x);
            store(blend(splat(plan.background[c]), load(cells.held[c][row] + x), splat(plan.fill)),
                  cells.ground[c][row] + x);
        }
    }
}

void choose_row(const AsciiPlan& plan, int row, AsciiCells& cells, AsciiScratch& scratch) {
    const int columns = plan.grid.width;
    scratch.lookups.resize(columns, 2);
    std::int16_t* spare = scratch.lookups[0];
    if (plan.by_shape) std::copy_n(cells.stroke[row], columns, spare);
    pick_strokes(plan, row, cells);
    if (plan.by_shape) keep_long_strokes(plan, row, cells, spare);
    hold_cells(plan, row, cells);

    const std::array<const std::int16_t*, 3> held{cells.held[0][row], cells.held[1][row], cells.held[2][row]};
    const std::int16_t* luma = held[0];
    if (plan.format.is_rgb()) {
        std::int16_t* HWY_RESTRICT mixed = scratch.lookups[1];
        for (int x = 0; x < columns; ++x)
            mixed[x] = static_cast<std::int16_t>(luma_of(held[0][x], held[1][x], held[2][x]));
        luma = scratch.lookups[1];
    }
    find_glyphs(plan, row, cells, luma);
    plan.mono ? find_mono_colors(plan, row, cells, luma, spare) : find_source_colors(plan, row, cells, spare);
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
