#include "pack.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pack.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

// The loops are plain, and the compiler vectorises them for each target.
HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

HWY_NOINLINE void join_pairs(const std::uint8_t* HWY_RESTRICT first, const std::uint8_t* HWY_RESTRICT second,
                             int count, std::uint8_t* HWY_RESTRICT pairs) {
    for (int x = 0; x < count; ++x) {
        pairs[2 * x] = first[x];
        pairs[2 * x + 1] = second[x];
    }
}

void pack_planes(const Frame& from, Packing packing, const std::array<Plane, 2>& to) {
    const auto [width, height] = from.format.plane_size(1);
    const bool swapped = packing == Packing::nv21;
    const Plane cb = from.planes[swapped ? 2 : 1];
    const Plane cr = from.planes[swapped ? 1 : 2];
    if (from.format.layout == Layout::yuv420) {
        copy_plane(from, {.format = from.format, .planes = {to[0]}}, 0);
        for (int y = 0; y < height; ++y) join_pairs(cb.row(y), cr.row(y), width, to[1].row(y));
        return;
    }
    const int pixels = from.format.size.width;
    std::vector<std::uint8_t> chroma(2 * width);
    for (int y = 0; y < height; ++y) {
        join_pairs(cb.row(y), cr.row(y), width, chroma.data());
        std::array<const std::uint8_t*, 2> rows{from.planes[0].row(y), chroma.data()};
        // An odd width has half a pair more, which repeats the last pixel.
        std::array last{rows[0] + pixels - 1, rows[1] + pixels};
        if (packing == Packing::uyvy) {
            std::swap(rows[0], rows[1]);
            std::swap(last[0], last[1]);
        }
        join_pairs(rows[0], rows[1], pixels, to[0].row(y));
        join_pairs(last[0], last[1], pixels % 2, to[0].row(y) + 2 * pixels);
    }
}

template <bool Swaps>
HWY_NOINLINE void repack_row(const std::uint8_t* HWY_RESTRICT from, int count, std::uint32_t alpha,
                             std::uint8_t* HWY_RESTRICT to) {
    for (int x = 0; x < count; ++x) {
        std::uint32_t pixel = 0;
        std::memcpy(&pixel, from + 4 * x, 4);
        if (Swaps) pixel = (pixel & 0xff00ff00) | ((pixel >> 16) & 0xff) | ((pixel & 0xff) << 16);
        pixel |= alpha;
        std::memcpy(to + 4 * x, &pixel, 4);
    }
}

void repack_rows(Plane from, Packing packing, Size size, Plane to) {
    const auto repack =
        packing == Packing::bgra || packing == Packing::bgrx ? repack_row<true> : repack_row<false>;
    const std::uint32_t alpha = packing == Packing::rgbx || packing == Packing::bgrx ? 0xff000000 : 0;
    for (int y = 0; y < size.height; ++y) repack(from.row(y), size.width, alpha, to.row(y));
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(pack_planes);
HWY_EXPORT(repack_rows);

void pack(const Frame& from, Packing packing, const std::array<Plane, 2>& to) {
    HWY_DYNAMIC_DISPATCH(pack_planes)(from, packing, to);
}

void repack_rgb(Plane from, Packing packing, Size size, Plane to) {
    HWY_DYNAMIC_DISPATCH(repack_rows)(from, packing, size, to);
}

}  // namespace gobo
#endif
