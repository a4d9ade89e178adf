#include "stabilizer.hpp"

#include <numeric>
#include <utility>

namespace gobo::halftone {
namespace {

constexpr int tile = TemporalFilter::band;
/// A tile is renewed once its pixels have moved by this many levels on average, with each earlier frame
/// counting 7/8 as much as the next. Below that, a search costs fewer flips; above it, one sweep falls
/// behind.
constexpr int renewing_movement = 8;

constexpr int ceil_tiles(int pixels) {
    return (pixels + tile - 1) / tile;
}

template <class Index>
void mark_moved(const std::uint8_t* __restrict changes, int width, Index* __restrict last) {
    for (int x = 0; x < width; ++x) last[x] |= changes[x] >= Change::moved ? static_cast<Index>(-1) : 0;
}

}  // namespace

template <class Quantizer>
void Stabilizer<Quantizer>::run(Method& method, Pass<Quantizer> pass, const Workers& workers) {
    const bool had_last = std::exchange(has_last_, method.diffuses());
    if (!had_last && has_last_) filter_.forget();
    last_.resize(pass.width(), pass.height());
    const bool carries_on = filter_.update(pass.input);
    for (int c = 0; c < Quantizer::channels; ++c) pass.input[c] = filter_.held(c);
    if (!carries_on || !has_last_) to_release_ = 0;
    if (!carries_on)
        movement_.assign(ceil_tiles(pass.width()) * static_cast<std::size_t>(ceil_tiles(pass.height())), 0);
    if (!has_last_) return method.run(pass, workers);

    if (carries_on) {
        if (Quantizer::channels == 1 && method.keeps_tone()) return search(method, pass, workers);
        mark_released();
        for (int y = 0; y < pass.height(); ++y)
            mark_moved(filter_.changes().row(y), pass.width(), last_.row(y));
        pass.last = last_.view();
    }
    const RowSink<Index> sink = std::move(pass.emit);
    pass.emit = [this, &sink](int y, std::span<const Index> row) {
        std::copy_n(row.data(), row.size(), last_.row(y));
        sink(y, row);
    };
    method.run(pass, workers);
}

template <class Quantizer>
void Stabilizer<Quantizer>::search(Method& method, const Pass<Quantizer>& pass, const Workers& workers) {
    if constexpr (Quantizer::channels == 1) {
        const Grid<std::uint8_t> changes = filter_.changes();
        const bool any_moved = mark_moved_tiles();
        if (mark_released() || any_moved) {
            Pass<Quantizer> fresh = pass;
            fresh.emit = [this, &changes](int y, std::span<const Index> row) {
                take_fresh_dots(row, changes.row(y), last_.row(y));
            };
            method.run(fresh, workers);
        }
        search_.sweep(pass, {changes.data, changes.width, changes.height, changes.stride}, last_.grid());
    }
}

template <class Quantizer>
bool Stabilizer<Quantizer>::mark_released() {
    const Grid<std::uint8_t> changes = filter_.changes();
    const int width = changes.width;
    const int pixels = width * changes.height;
    if (to_release_ >= 1) released_ = 0;
    const int count = static_cast<int>(std::min(to_release_, 1.0) * pixels);
    to_release_ = to_release_ >= 1 ? 0 : to_release_ - static_cast<double>(count) / pixels;
    for (int left = count; left > 0;) {
        released_ %= pixels;
        const int run = std::min(left, width - released_ % width);
        std::fill_n(changes.row(released_ / width) + released_ % width, run, Change::released);
        released_ += run;
        left -= run;
    }
    return count > 0;
}

template <class Quantizer>
bool Stabilizer<Quantizer>::mark_moved_tiles() {
    const Grid<std::uint8_t> changes = filter_.changes();
    const int width = changes.width;
    auto movement = movement_.begin();
    bool any = false;
    for (int top = 0; top < changes.height; top += tile) {
        const int rows = std::min(tile, changes.height - top);
        const Signal* const sums = filter_.movement().row(top / tile);
        for (int left = 0; left < width; left += tile, ++movement) {
            const int columns = std::min(tile, width - left);
            *movement = std::accumulate(sums + left, sums + left + columns, *movement * 7 / 8);
            if (*movement < renewing_movement * columns * rows) continue;
            for (int y = top; y < top + rows; ++y)
                std::fill_n(changes.row(y) + left, columns, Change::renewed);
            *movement = 0;
            any = true;
        }
    }
    return any;
}

template class Stabilizer<LevelQuantizer>;
template class Stabilizer<PaletteMap>;

}  // namespace gobo::halftone
