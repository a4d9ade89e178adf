#include "convert.hpp"
#include "rgb_rows.hpp"

namespace gobo {
namespace {

void repeat(const std::uint8_t* __restrict from, int count, std::uint8_t* __restrict to) {
    for (int x = 0; x < count; ++x) to[2 * x] = to[2 * x + 1] = from[x];
}

void to_full_chroma(const Frame& frame, const Frame& full) {
    for (int plane = 0; plane < full.format.plane_count(); ++plane) {
        const Size shared = frame.format.subsampling(plane);
        if (shared.width == 1) copy_plane(frame, full, plane);
        for (int y = 0; shared.width == 2 && y < full.format.size.height; ++y)
            repeat(frame.planes[plane].row(y / shared.height), frame.format.plane_size(plane).width,
                   full.planes[plane].row(y));
    }
}

void through_rgb(const Frame& from, const Frame& to) {
    RgbReader reader(from);
    if (!from.format.is_rgb()) {
        for (int y = 0; y < to.format.size.height; ++y) reader.read_pixels(y, false, to.planes[0].row(y));
        return;
    }
    RgbWriter writer(to);
    for (int y = 0; y < to.format.size.height; ++y) {
        reader.read(y, writer.row(y));
        writer.write(y);
    }
}

}  // namespace

Frame reformat(const Frame& frame, const FrameFormat& to, FramePool& pool) {
    Frame result = pool.make(to);
    frame.format.is_rgb() || to.is_rgb() ? through_rgb(frame, result) : to_full_chroma(frame, result);
    return result;
}

}  // namespace gobo
