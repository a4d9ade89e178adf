#include "hold.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hold.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gobo::halftone::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<Signal, 32> d;
constexpr hn::Rebind<std::uint8_t, decltype(d)> d8;
using V = hn::Vec<decltype(d)>;
constexpr int lanes = static_cast<int>(hn::MaxLanes(d));

HWY_INLINE V splat(int value) {
    return hn::Set(d, static_cast<Signal>(value));
}

HWY_INLINE V load_bytes(const std::uint8_t* from) {
    return hn::PromoteTo(d, hn::LoadU(d8, from));
}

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
        Signal* const own = differences(y);
        Signal* const total = sums();
        const int width = input.width;
        int x = 0;
        for (; x + lanes <= width; x += lanes) {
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
int follow_row(const Window* windows, int y, std::uint8_t* pulls) {
    const int width = windows[0].input.width;
    std::array<const Signal*, Channels> differences{};
    std::array<const Signal*, Channels> sums{};
    std::array<std::uint8_t*, Channels> held{};
    for (int c = 0; c < Channels; ++c) {
        differences[c] = windows[c].differences(y);
        sums[c] = windows[c].sums();
        held[c] = windows[c].held.row(y);
    }
    const V pull = splat(Hold::pull);
    int count = 0;
    for (int x = 0; x < width; x += lanes) {
        V difference[Channels];
        V area[Channels];
        auto moved = hn::FirstN(d, 0);
        for (int c = 0; c < Channels; ++c) {
            difference[c] = hn::LoadU(d, differences[c] + x);
            area[c] = hn::LoadU(d, sums[c] + x - 2);
            for (int dx = -1; dx <= 2; ++dx) area[c] = area[c] + hn::LoadU(d, sums[c] + x + dx);
            moved = hn::Or(moved, hn::Or(hn::Abs(area[c]) > splat(25 * Hold::mean_limit - 1),
                                         hn::Abs(difference[c]) > splat(Hold::pixel_limit - 1)));
        }
        for (int c = 0; c < Channels; ++c) {
            const auto drifts = hn::Or(hn::Abs(area[c]) > splat(25 * Hold::mean_drift - 1),
                                       hn::Abs(difference[c]) > splat(Hold::pixel_drift - 1));
            const V drift = hn::IfThenElseZero(drifts, hn::Clamp(difference[c], splat(-1), splat(1)));
            const V next = load_bytes(held[c] + x) + hn::IfThenElse(moved, difference[c], drift);
            hn::StoreU(hn::DemoteTo(d8, next), d8, held[c] + x);
        }
        hn::StoreU(hn::DemoteTo(d8, hn::IfThenZeroElse(moved, pull)), d8, pulls + x);
        if (x + lanes > width) moved = hn::And(moved, hn::FirstN(d, width - x));
        count += static_cast<int>(hn::CountTrue(d, moved));
    }
    return count;
}

}  // namespace

std::int64_t follow(std::span<const Shades> input, std::span<Plane<std::uint8_t>> held,
                    Plane<Signal>& scratch, Grid<std::uint8_t> pulls) {
    const int channels = static_cast<int>(input.size());
    std::array<Window, 3> windows{};
    scratch.resize(pulls.width + 64, 6 * channels);
    for (int c = 0; c < channels; ++c) {
        windows[c] = {input[c], held[c].grid(), {scratch.row(6 * c), pulls.width, 6, scratch.grid().stride}};
        std::fill_n(scratch.row(6 * c), 6 * scratch.grid().stride, 0);
        for (int y = -2; y < 2; ++y) windows[c].advance(y);
    }
    std::int64_t moved = 0;
    for (int y = 0; y < pulls.height; ++y) {
        for (int c = 0; c < channels; ++c) windows[c].advance(y + 2);
        moved += (channels == 1 ? follow_row<1> : follow_row<3>)(windows.data(), y, pulls.row(y));
    }
    return moved;
}

}  // namespace gobo::halftone::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo::halftone {

HWY_EXPORT(follow);

bool Hold::update(std::span<const Shades> input) {
    const Shades first = input.front();
    if (!pulls_.resize(first.width, first.height)) {
        const std::int64_t moved = HWY_DYNAMIC_DISPATCH(follow)(input, held_, scratch_, pulls_.grid());
        // After a cut, a pixel that has kept its shade has done so by chance.
        if (moved * 3 < std::int64_t{first.width} * first.height * 2) return true;
    }
    for (std::size_t c = 0; c < input.size(); ++c) held_.at(c).assign(input[c]);
    return false;
}

}  // namespace gobo::halftone
#endif
