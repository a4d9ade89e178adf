#include <cstring>

#include "convert.hpp"

namespace gobo {
namespace {

/// For each sample along a side, the one that it copies. `step` pixels share a sample.
std::vector<int> origins_along(int from, int to, int step) {
    std::vector<int> origins;
    for (int at = 0; at < to; at += step) origins.push_back((2 * at + 1) * from / (2 * to) / step);
    return origins;
}

template <int SampleBytes>
void pick_samples(const Frame& from, const Frame& to, int plane) {
    const Size step = to.format.subsampling(plane);
    const std::vector<int> columns = origins_along(from.format.size.width, to.format.size.width, step.width);
    const std::vector<int> rows = origins_along(from.format.size.height, to.format.size.height, step.height);
    for (int y = 0; y < std::ssize(rows); ++y) {
        const std::uint8_t* in = from.planes[plane].row(rows[y]);
        std::uint8_t* out = to.planes[plane].row(y);
        for (const int x : columns) {
            std::memcpy(out, in + x * SampleBytes, SampleBytes);
            out += SampleBytes;
        }
    }
}

}  // namespace

void scale_nearest(const Frame& from, const Frame& to) {
    if (to.format.is_rgb()) return pick_samples<4>(from, to, 0);
    for (int plane = 0; plane < to.format.plane_count(); ++plane) pick_samples<1>(from, to, plane);
}

}  // namespace gobo
