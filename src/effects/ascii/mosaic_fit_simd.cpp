#include <bit>
#include <cmath>

#include "kernel/fixed_point.hpp"
#include "mosaic_fit.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ascii/mosaic_fit_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

// The loops here run across cells, and the compiler vectorises them.

/// So many cells are searched together, which keeps their sums in the nearest cache.
constexpr int batch = 32;
using Batch = std::array<std::int32_t, batch>;

template <int Stride, int Shared>
void add_samples(const std::uint8_t* HWY_RESTRICT samples, int width, std::uint16_t* HWY_RESTRICT sums) {
    for (int x = 0; x < width / Shared; ++x) {
        for (int i = 0; i < Shared; ++i) sums[x * Shared + i] += samples[x * Stride];
    }
    if (width % Shared != 0) sums[width - 1] += samples[width / Shared * Stride];
}

template <int Width>
HWY_INLINE void add_column(const std::uint16_t* HWY_RESTRICT columns, int width, int count,
                           std::int32_t* HWY_RESTRICT sums) {
    for (int cell = 0; cell < count; ++cell) sums[cell] += columns[cell * (Width != 0 ? Width : width)];
}

/// Fills a row of `sums` for each region of each channel, in that order, with an item for each cell.
void sum_regions(const AsciiPlan& plan, const Mosaic& mosaic, const Frame& input, int row,
                 MosaicFitter::Scratch& scratch) {
    const FrameFormat& format = input.format;
    const int cells = plan.grid.width;
    const int count = mosaic.regions.width * mosaic.regions.height;
    scratch.columns.resize(cells * plan.cell.width, 1);
    scratch.sums.resize(cells, 4 * count);
    std::uint16_t* columns = scratch.columns[0];
    for (int c = 0; c < (format.alpha ? 4 : 3); ++c) {
        const Size shared = format.subsampling(c);
        const Plane plane = input.planes[format.is_rgb() ? 0 : c];
        const auto add = format.is_rgb()     ? add_samples<4, 1>
                         : shared.width == 2 ? add_samples<1, 2>
                                             : add_samples<1, 1>;
        for (int down = 0; down < mosaic.regions.height; ++down) {
            std::fill_n(columns, format.size.width, 0);
            for (int y = mosaic.top_of(down); y < mosaic.top_of(down + 1); ++y) {
                const int line = std::min(row * plan.cell.height + y, format.size.height - 1) / shared.height;
                add(plane.row(line) + (format.is_rgb() ? c : 0), format.size.width, columns);
            }
            std::fill(columns + format.size.width, columns + cells * plan.cell.width,
                      columns[format.size.width - 1]);
            for (int across = 0; across < mosaic.regions.width; ++across) {
                std::int32_t* sums = scratch.sums[c * count + down * mosaic.regions.width + across];
                std::fill_n(sums, round_up(cells, batch), 0);
                for (int x = mosaic.left_of(across); x < mosaic.left_of(across + 1); ++x) {
                    plan.cell.width == 8 ? add_column<8>(columns + x, 8, cells, sums)
                                         : add_column<0>(columns + x, plan.cell.width, cells, sums);
                }
            }
        }
    }
}

HWY_INLINE void add_regions(std::uint64_t regions, int sign, const Rows<std::int32_t>& sums, int first_row,
                            int first_cell, Batch& total) {
    for (; regions != 0; regions &= regions - 1) {
        const std::int32_t* HWY_RESTRICT row = sums[first_row + std::countr_zero(regions)] + first_cell;
        for (int i = 0; i < batch; ++i) total[i] += sign > 0 ? row[i] : -row[i];
    }
}

/// The best symbol so far, or the one that was held.
struct Found {
    Batch symbol{};
    Batch score{};
    std::array<Batch, 3> ink{};
};

CellChoice choice_of(const Found& found, int i, const std::array<Batch, 4>& totals, int ink_area, int area) {
    const auto mean = [](int sum, int count) { return static_cast<std::uint8_t>((sum + count / 2) / count); };
    CellChoice choice{.glyph = static_cast<std::uint32_t>(found.symbol[i])};
    for (int c = 0; c < 3; ++c) {
        const int ink = found.ink[c][i];
        choice.ground[c] = mean(totals[c][i] - ink, area - ink_area);
        choice.ink[c] = ink_area > 0 ? mean(ink, ink_area) : choice.ground[c];
    }
    return choice;
}

bool is_near(const CellChoice& a, const CellChoice& b, int deadband) {
    bool near = true;
    // The ink of a thin symbol is the mean of few pixels, so it has more noise.
    for (int c = 0; c < 3; ++c)
        near &=
            std::abs(a.ink[c] - b.ink[c]) <= 2 * deadband && std::abs(a.ground[c] - b.ground[c]) <= deadband;
    return near;
}

void fit_row(const AsciiPlan& plan, const Mosaic& mosaic, std::span<const MosaicFitter::Step> steps,
             const Frame& input, int row, bool remembers, CellChoice* held, MosaicFitter::Scratch& scratch) {
    sum_regions(plan, mosaic, input, row, scratch);
    const int count = mosaic.regions.width * mosaic.regions.height;
    const int area = plan.cell.width * plan.cell.height;
    for (int first = 0; first < plan.grid.width; first += batch) {
        const int cells = std::min(batch, plan.grid.width - first);
        std::array<Batch, 4> totals{};
        std::array<Batch, 3> means{};
        for (int c = 0; c < (input.format.alpha ? 4 : 3); ++c)
            add_regions(~std::uint64_t{0} >> (64 - count), 1, scratch.sums, c * count, first, totals[c]);
        // With four fraction bits.
        for (int c = 0; c < 3; ++c) {
            for (int i = 0; i < batch; ++i)
                means[c][i] = static_cast<int>((32.0 * totals[c][i] + area) / (2 * area));
        }

        Found best;
        Found kept;
        for (int i = 0; remembers && i < cells; ++i) kept.symbol[i] = static_cast<int>(held[first + i].glyph);
        std::array<Batch, 3> ink{};
        for (int symbol = 1; symbol < std::ssize(steps); ++symbol) {
            const MosaicFitter::Step step = steps[symbol];
            Batch score{};
            for (int c = 0; c < 3; ++c) {
                add_regions(step.gained, 1, scratch.sums, c * count, first, ink[c]);
                add_regions(step.lost, -1, scratch.sums, c * count, first, ink[c]);
                for (int i = 0; i < batch; ++i) {
                    // Half the difference of the two colours at most, in 1/64 of a level.
                    const int apart = (16 * ink[c][i] - step.area * means[c][i]) * step.weight / (1 << 17);
                    score[i] += apart * apart;
                }
            }
            for (int i = 0; i < batch; ++i) {
                const int better = -static_cast<int>(score[i] > best.score[i]);
                const int same = -static_cast<int>(kept.symbol[i] == symbol);
                best.symbol[i] ^= (best.symbol[i] ^ symbol) & better;
                best.score[i] = std::max(score[i], best.score[i]);
                kept.score[i] |= score[i] & same;
                for (int c = 0; c < 3; ++c) {
                    best.ink[c][i] ^= (best.ink[c][i] ^ ink[c][i]) & better;
                    kept.ink[c][i] |= ink[c][i] & same;
                }
            }
        }

        // In the units of a score: the old symbol may leave this much more error, and a quarter of what
        // the best one explains.
        const int slack = 64 * plan.deadband / 3;
        for (int i = 0; i < cells; ++i) {
            CellChoice& cell = held[first + i];
            const bool stays =
                remembers && best.score[i] - kept.score[i] <= slack * slack + best.score[i] / 4 &&
                is_near(choice_of(kept, i, totals, steps[kept.symbol[i]].area, area), cell, plan.deadband);
            if (!stays) cell = choice_of(best, i, totals, steps[best.symbol[i]].area, area);
            cell.ink[3] = cell.ground[3] = input.format.alpha ? (totals[3][i] + area / 2) / area : 255;
        }
    }
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(fit_row);

void MosaicFitter::fit(const AsciiPlan& plan, const Mosaic& mosaic, const Frame& input,
                       std::span<CellChoice> choices) {
    const int area = plan.cell.width * plan.cell.height;
    steps_.clear();
    std::uint64_t before = 0;
    for (const Mosaic::Symbol& symbol : mosaic.symbols) {
        int ink = 0;
        for (std::uint64_t bits = symbol.ink; bits != 0; bits &= bits - 1)
            ink += mosaic.area_of(std::countr_zero(bits));
        const double weight = ink > 0 && ink < area ? (1 << 19) / std::sqrt(1.0 * ink * (area - ink)) : 0;
        steps_.push_back({symbol.ink & ~before, before & ~symbol.ink, ink, static_cast<int>(weight)});
        before = symbol.ink;
    }

    const bool remembers = held_.size() == choices.size() && plan.deadband > 0;
    held_.resize(choices.size());
    threads_.for_bands(plan.grid.height, least_band(4 * plan.format.size.width * plan.cell.height),
                       [&](int begin, int end, int worker) {
                           for (int row = begin; row < end; ++row) {
                               HWY_DYNAMIC_DISPATCH(fit_row)
                               (plan, mosaic, steps_, input, row, remembers,
                                &held_[row * static_cast<std::size_t>(plan.grid.width)], scratch_[worker]);
                           }
                       });

    std::ranges::copy(held_, choices.begin());
    if (!plan.mono) return;
    const auto tint = [&](Channels& color) {
        const int tone =
            plan.tone_for_luma[plan.format.is_rgb() ? luma_of(color[0], color[1], color[2]) : color[0]];
        for (int c = 0; c < 3; ++c) color[c] = blend(plan.background[c], plan.foreground[c], tone);
    };
    for (CellChoice& choice : choices) {
        tint(choice.ink);
        tint(choice.ground);
    }
}

}  // namespace gobo
#endif
