#if defined(GOBO_ASCII_CELL_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GOBO_ASCII_CELL_SUMS_INL
#undef GOBO_ASCII_CELL_SUMS_INL
#else
#define GOBO_ASCII_CELL_SUMS_INL
#endif

#include <hwy/highway.h>

#include <array>

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <int Channels, class Column, class Total>
HWY_INLINE void sum_runs(const Column* HWY_RESTRICT columns, int width, int count,
                         Total* HWY_RESTRICT totals) {
    for (int cell = 0; cell < count; ++cell) {
        for (int channel = 0; channel < Channels; ++channel) {
            Total total = 0;
            for (int x = 0; x < width; ++x) total += columns[(cell * width + x) * Channels + channel];
            totals[cell * Channels + channel] = total;
        }
    }
}

/// The totals of `count` runs of `width` columns, which begin `pitch` apart and go `spacing` apart into
/// `totals`. Adding up a run from every column, a vector at a time, and then picking, is quicker than adding
/// only those.
template <int Channels, class Column, class Total>
void sum_any_runs(const Column* columns, int width, int pitch, int count, int spacing,
                  Total* HWY_RESTRICT totals) {
    constexpr int block = 256;
    const int cells_a_block = (block / Channels - 1) / pitch + 1;
    for (int first = 0; first < count; first += cells_a_block) {
        const int cells = HWY_MIN(cells_a_block, count - first);
        const Column* from = columns + first * pitch * Channels;
        const hn::CappedTag<Total, 32> d;
        alignas(64) std::array<Total, block> sums;
        for (int x = 0; x < ((cells - 1) * pitch + 1) * Channels; x += static_cast<int>(hn::Lanes(d))) {
            const hn::Rebind<Column, decltype(d)> narrow;
            auto sum = hn::Zero(d);
            for (int i = 0; i < width; ++i)
                sum += hn::PromoteTo(d, hn::LoadU(narrow, from + x + i * Channels));
            hn::Store(sum, d, sums.data() + x);
        }
        for (int cell = 0; cell < cells; ++cell) {
            for (int channel = 0; channel < Channels; ++channel)
                totals[(first + cell) * spacing * Channels + channel] =
                    sums[cell * pitch * Channels + channel];
        }
    }
}

/// Adds up runs of `width` columns, for each of the interleaved channels. The compiler can vectorise some
/// widths across cells.
template <int Channels, class Column, class Total>
void sum_cells(const Column* columns, int width, int count, Total* totals) {
    switch (width) {
        case 1: return sum_runs<Channels>(columns, 1, count, totals);
        case 2: return sum_runs<Channels>(columns, 2, count, totals);
        case 3: return sum_runs<Channels>(columns, 3, count, totals);
        case 4: return sum_runs<Channels>(columns, 4, count, totals);
        case 8: return sum_runs<Channels>(columns, 8, count, totals);
        default: return sum_any_runs<Channels>(columns, width, width, count, 1, totals);
    }
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
