#include "byte_plane.hpp"

#include <algorithm>
#include <cstring>

namespace gobo {
namespace {

void halve_row(const std::uint8_t* upper, const std::uint8_t* lower, int width,
               std::uint8_t* __restrict out) {
    for (int x = 0; x < width / 2; ++x)
        out[x] = static_cast<std::uint8_t>(
            (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 2) >> 2);
    if (width % 2 != 0)
        out[width / 2] = static_cast<std::uint8_t>((upper[width - 1] + lower[width - 1] + 1) / 2);
}

/// `pick` is given the four bytes of a pixel.
template <class Pick>
PlaneView from_rgba(const Frame& frame, BytePlane& room, Pick pick) {
    const PlaneView picked = room.resize(frame.format.size);
    const auto [width, height] = picked.size;
    for (int y = 0; y < height; ++y) {
        const std::uint8_t* in = frame.planes[0].row(y);
        std::uint8_t* __restrict out = picked.row(y);
        for (int x = 0; x < width; ++x) out[x] = static_cast<std::uint8_t>(pick(in + 4 * x));
    }
    return picked;
}

}  // namespace

PlaneView plane_view(const Frame& frame, int plane) {
    if (frame.format.is_rgb()) return {frame.planes[0], frame.format.size, 4};
    return {frame.planes.at(plane), frame.format.plane_size(plane)};
}

PlaneView BytePlane::resize(Size size, int channels) {
    const int stride = round_up(size.width * channels, 64);
    bytes_.resize(std::max(bytes_.size(), static_cast<std::size_t>(stride) * size.height));
    return view_ = {{bytes_.data(), stride}, size, channels};
}

void fill(PlaneView plane, std::uint8_t value) {
    for (int y = 0; y < plane.size.height; ++y) std::memset(plane.row(y), value, plane.row_bytes());
}

void copy(PlaneView from, PlaneView to) {
    for (int y = 0; y < to.size.height; ++y) std::memcpy(to.row(y), from.row(y), to.row_bytes());
}

PlaneView per_sample(PlaneView per_pixel, const FrameFormat& format, int plane, BytePlane& room) {
    const int width = per_pixel.size.width;
    const int height = per_pixel.size.height;
    if (format.is_rgb()) {
        const PlaneView repeated = room.resize(per_pixel.size, 4);
        for (int y = 0; y < height; ++y) {
            const std::uint8_t* in = per_pixel.row(y);
            std::uint8_t* __restrict out = repeated.row(y);
            for (int x = 0; x < width; ++x)
                out[4 * x] = out[4 * x + 1] = out[4 * x + 2] = out[4 * x + 3] = in[x];
        }
        return repeated;
    }
    const Size shared = format.subsampling(plane);
    if (shared.width == 1) return per_pixel;
    const PlaneView means = room.resize(format.plane_size(plane));
    for (int y = 0; y < means.size.height; ++y) {
        halve_row(per_pixel.row(y * shared.height),
                  per_pixel.row(std::min((y + 1) * shared.height, height) - 1), width, means.row(y));
    }
    return means;
}

PlaneView alpha_of(const Frame& frame, BytePlane& room) {
    if (!frame.format.is_rgb()) return plane_view(frame, 3);
    return from_rgba(frame, room, [](const std::uint8_t* pixel) { return pixel[3]; });
}

PlaneView luma_of(const Frame& frame, BytePlane& room) {
    if (!frame.format.is_rgb()) return plane_view(frame, 0);
    return from_rgba(frame, room,
                     [](const std::uint8_t* pixel) { return luma_of(pixel[0], pixel[1], pixel[2]); });
}

void set_alpha(const Frame& frame, PlaneView alpha) {
    if (!frame.format.is_rgb()) return copy(alpha, plane_view(frame, 3));
    const int width = alpha.size.width;
    for (int y = 0; y < alpha.size.height; ++y) {
        const std::uint8_t* in = alpha.row(y);
        std::uint8_t* __restrict out = frame.planes[0].row(y);
        for (int x = 0; x < width; ++x) out[4 * x + 3] = in[x];
    }
}

}  // namespace gobo
