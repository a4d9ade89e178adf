#include "convert.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "unpack.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

// The loops are plain, and the compiler vectorises them for each target.
HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

HWY_NOINLINE void split_pairs(const std::uint8_t* HWY_RESTRICT pairs, int count,
                              std::uint8_t* HWY_RESTRICT first, std::uint8_t* HWY_RESTRICT second) {
    for (int x = 0; x < count; ++x) {
        first[x] = pairs[2 * x];
        second[x] = pairs[2 * x + 1];
    }
}

void unpack_planes(Packing packing, const std::array<Plane, 2>& from, const Frame& to) {
    const auto [width, height] = to.format.plane_size(1);
    const bool swapped = packing == Packing::nv21;
    const Plane cb = to.planes[swapped ? 2 : 1];
    const Plane cr = to.planes[swapped ? 1 : 2];
    if (to.format.layout == Layout::yuv420) {
        copy_plane({.planes = {from[0]}}, to, 0);
        for (int y = 0; y < height; ++y) split_pairs(from[1].row(y), width, cb.row(y), cr.row(y));
        return;
    }
    std::vector<std::uint8_t> chroma(2 * width);
    for (int y = 0; y < height; ++y) {
        std::array rows{to.planes[0].row(y), chroma.data()};
        if (packing == Packing::uyvy) std::swap(rows[0], rows[1]);
        split_pairs(from[0].row(y), 2 * width, rows[0], rows[1]);
        split_pairs(chroma.data(), width, cb.row(y), cr.row(y));
    }
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(unpack_planes);

void unpack(Packing packing, const std::array<Plane, 2>& from, const Frame& to) {
    HWY_DYNAMIC_DISPATCH(unpack_planes)(packing, from, to);
}

}  // namespace gobo
#endif
