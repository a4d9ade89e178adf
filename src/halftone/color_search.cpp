#include "color_search.hpp"

#include <algorithm>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "color_search.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gobo::halftone::HWY_NAMESPACE {

int find_nearest(const std::array<std::vector<std::int32_t>, 3>& axes, ColorPoint point) {
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::CappedTag<std::int32_t, ColorSearch::block> d;
    const auto step = static_cast<int>(hn::Lanes(d));
    const auto none = hn::Set(d, INT32_MAX);
    auto least = none;
    auto best = none;
    auto index = hn::Iota(d, 0);
    for (std::size_t i = 0; i < axes[0].size(); i += step, index += hn::Set(d, step)) {
        auto distance = hn::Zero(d);
        for (int axis = 0; axis < 3; ++axis) {
            const auto apart = hn::LoadU(d, axes[axis].data() + i) - hn::Set(d, point[axis]);
            distance += apart * apart;
        }
        best = hn::IfThenElse(distance < least, index, best);
        least = hn::Min(least, distance);
    }
    return hn::GetLane(hn::MinOfLanes(d, hn::IfThenElse(least == hn::MinOfLanes(d, least), best, none)));
}

}  // namespace gobo::halftone::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo::halftone {

HWY_EXPORT(find_nearest);

ColorSearch::ColorSearch(const Palette& palette, Space space) : space_(space), order_(palette.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {}, [&](int index) {
        const auto [r, g, b] = palette[index];
        return std::array{-(3 * r + 10 * g + b), int{r}, int{g}, index};
    });
    for (const int index : order_) {
        const ColorPoint point = color_point(palette[index], space);
        for (int axis = 0; axis < 3; ++axis) axes_[axis].push_back(point[axis]);
    }
    for (std::vector<std::int32_t>& axis : axes_) {
        while (axis.size() % block != 0) axis.push_back(axis.front());
    }
}

int ColorSearch::nearest(Color color) const {
    return order_[HWY_DYNAMIC_DISPATCH(find_nearest)(axes_, color_point(color, space_))];
}

}  // namespace gobo::halftone
#endif
