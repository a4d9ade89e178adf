#include "temporal_filter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "temporal_filter.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "signals-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::halftone::HWY_NAMESPACE {
namespace {

/// One channel's input less what is held, for the latest five rows, and their sums by column.
struct Window {
    Shades input;
    Grid<std::uint8_t> held;
    Grid<Signal> scratch;

    Signal* differences(int y) const { return scratch.row((y + 5) % 5); }
    Signal* sums() const { return scratch.row(5) + 32; }

    /// Takes in row `y`, in place of the one five above it. Rows past the picture repeat its edge.
    void advance(int y) const {
        const int row = std::clamp(y, 0, input.height - 1);
        const std::uint8_t* now = input.row(row);
        const std::uint8_t* before = held.row(row);
        const std::uint8_t* later = input.row(std::min(row + 2, input.height - 1));
        const std::uint8_t* held_later = held.row(std::min(row + 2, input.height - 1));
        Signal* const own = differences(y);
        Signal* const total = sums();
        const int width = input.width;
        int x = 0;
        for (; x + lanes <= width; x += lanes) {
            hwy::Prefetch(later + x);
            hwy::Prefetch(held_later + x);
            const V difference = load_bytes(now + x) - load_bytes(before + x);
            hn::StoreU(hn::LoadU(d, total + x) + difference - hn::LoadU(d, own + x), d, total + x);
            hn::StoreU(difference, d, own + x);
        }
        for (; x < width; ++x) {
            total[x] = static_cast<Signal>(total[x] + now[x] - before[x] - own[x]);
            own[x] = static_cast<Signal>(now[x] - before[x]);
        }
        total[-2] = total[-1] = total[0];
        total[width] = total[width + 1] = total[width - 1];
    }
};

/// Gives the number of pixels that have moved.
template <int Channels>
int follow_row(const Window* windows, int y, std::array<int, 2> ends, Grid<std::uint8_t> changes,
               Grid<Signal> movement) {
    std::uint8_t* const marks = changes.row(y);
    const std::uint8_t* const later = changes.row(std::min(y + 2, changes.height - 1));
    const int width = windows[0].input.width;
    std::array<const Signal*, Channels> differences{};
    std::array<const Signal*, Channels> sums{};
    std::array<std::uint8_t*, Channels> held{};
    for (int c = 0; c < Channels; ++c) {
        differences[c] = windows[c].differences(y);
        sums[c] = windows[c].sums();
        held[c] = windows[c].held.row(y);
    }
    Signal* const distances = movement.row(y / TemporalFilter::band);
    const bool begins_band = y % TemporalFilter::band == 0;
    int count = 0;
    for (int x = 0; x < width; x += lanes) {
        hwy::Prefetch(later + x);
        V difference[Channels];
        V area[Channels];
        auto moved = hn::FirstN(d, 0);
        for (int c = 0; c < Channels; ++c) {
            difference[c] = hn::LoadU(d, differences[c] + x);
            area[c] = hn::LoadU(d, sums[c] + x - 2);
            for (int dx = -1; dx <= 2; ++dx) area[c] = area[c] + hn::LoadU(d, sums[c] + x + dx);
            moved = hn::Or(moved, hn::Or(hn::Abs(area[c]) > splat(25 * TemporalFilter::mean_limit - 1),
                                         hn::Abs(difference[c]) > splat(TemporalFilter::pixel_limit - 1)));
        }
        V distance = hn::Zero(d);
        for (int c = 0; c < Channels; ++c) {
            const auto drifts = hn::Or(hn::Abs(area[c]) > splat(25 * TemporalFilter::mean_drift - 1),
                                       hn::Abs(difference[c]) > splat(TemporalFilter::pixel_drift - 1));
            const V drift = hn::IfThenElseZero(drifts, hn::Clamp(difference[c], splat(-1), splat(1)));
            const V before = load_bytes(held[c] + x);
            const V now = before + difference[c];
            const auto pure = hn::Or(now<splat(ends[0] + 1), now> splat(ends[1] - 1));
            const V next = hn::IfThenElse(hn::Or(moved, pure), now, before + drift);
            hn::StoreU(hn::DemoteTo(d8, next), d8, held[c] + x);
            distance = hn::Max(distance, hn::Abs(next - before));
        }
        const V mark = hn::IfThenElse(moved, splat(Change::moved),
                                      hn::Min(load_bytes(marks + x) + distance, splat(Change::earlier)));
        hn::StoreU(hn::DemoteTo(d8, mark), d8, marks + x);
        if constexpr (Channels == 1) {
            const V so_far = begins_band ? hn::Zero(d) : hn::LoadU(d, distances + x);
            hn::StoreU(so_far + hn::IfThenElseZero(moved, distance), d, distances + x);
        }
        if (x + lanes > width) moved = hn::And(moved, hn::FirstN(d, width - x));
        count += static_cast<int>(hn::CountTrue(d, moved));
    }
    return count;
}

template <int Channels>
std::int64_t follow(const Shades* input, Plane<std::uint8_t>* held, Plane<Signal>& scratch,
                    std::array<int, 2> ends, Grid<std::uint8_t> changes, Grid<Signal> movement) {
    std::array<Window, Channels> windows{};
    scratch.resize(changes.width + 64, 6 * Channels);
    for (int c = 0; c < Channels; ++c) {
        windows[c] = {
            input[c], held[c].grid(), {scratch.row(6 * c), changes.width, 6, scratch.grid().stride}};
        std::fill_n(scratch.row(6 * c), 6 * scratch.grid().stride, 0);
        for (int y = -2; y < 2; ++y) windows[c].advance(y);
    }
    std::int64_t moved = 0;
    for (int y = 0; y < changes.height; ++y) {
        for (const Window& window : windows) window.advance(y + 2);
        moved += follow_row<Channels>(windows.data(), y, ends, changes, movement);
    }
    return moved;
}

}  // namespace

std::int64_t follow_channels(std::span<const Shades> input, Plane<std::uint8_t>* held, Plane<Signal>& scratch,
                             std::array<int, 2> ends, Grid<std::uint8_t> changes, Grid<Signal> movement) {
    return (input.size() == 1 ? follow<1> : follow<3>)(input.data(), held, scratch, ends, changes, movement);
}

}  // namespace gobo::halftone::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo::halftone {

HWY_EXPORT(follow_channels);

bool TemporalFilter::update(std::span<const Shades> input) {
    const int width = input[0].width;
    const int height = input[0].height;
    movement_.resize(width, (height + band - 1) / band);
    if (!changes_.resize(width, height)) {
        const std::int64_t moved = HWY_DYNAMIC_DISPATCH(follow_channels)(input, held_.data(), scratch_, ends_,
                                                                         changes_.grid(), movement_.grid());
        // After a cut, a pixel that has kept its shade has done so by chance.
        if (moved * 3 < std::int64_t{width} * height * 2) return true;
        for (int y = 0; y < height; ++y) std::fill_n(changes_.row(y), width, Change::none);
    }
    for (std::size_t c = 0; c < input.size(); ++c) held_.at(c).assign(input[c]);
    return false;
}

}  // namespace gobo::halftone
#endif
