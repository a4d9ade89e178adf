#if defined(GOBO_ASCII_CELL_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GOBO_ASCII_CELL_SUMS_INL
#undef GOBO_ASCII_CELL_SUMS_INL
#else
#define GOBO_ASCII_CELL_SUMS_INL
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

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

/// Adds up runs of `width` columns, for each of the interleaved channels. The common widths are spelt out
/// so that the compiler can vectorise across cells.
template <int Channels, class Column, class Total>
void sum_cells(const Column* columns, int width, int count, Total* totals) {
    switch (width) {
        case 1: return sum_runs<Channels>(columns, 1, count, totals);
        case 2: return sum_runs<Channels>(columns, 2, count, totals);
        case 3: return sum_runs<Channels>(columns, 3, count, totals);
        case 4: return sum_runs<Channels>(columns, 4, count, totals);
        case 5: return sum_runs<Channels>(columns, 5, count, totals);
        case 6: return sum_runs<Channels>(columns, 6, count, totals);
        case 7: return sum_runs<Channels>(columns, 7, count, totals);
        case 8: return sum_runs<Channels>(columns, 8, count, totals);
        default: return sum_runs<Channels>(columns, width, count, totals);
    }
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
