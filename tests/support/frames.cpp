#include "frames.hpp"

#include <algorithm>
#include <cstdlib>

#include "fail.hpp"

namespace gobo::test {
namespace {

std::uint8_t& sample(const Frame& frame, int channel, int x, int y) {
    if (frame.format.is_rgb()) return frame.planes[0].row(y)[4 * x + channel];
    const Size shared = frame.format.subsampling(channel);
    return frame.planes[channel].row(y / shared.height)[x / shared.width];
}

int stored_channels(const FrameFormat& format) {
    return format.is_rgb() ? 4 : format.plane_count();
}

}  // namespace

Frame painted(const FrameFormat& format, const std::function<Rgba(int, int)>& paint) {
    const auto planes = std::make_shared<std::array<std::vector<std::uint8_t>, 4>>();
    Frame frame{.format = format, .storage = planes};
    for (int plane = 0; plane < format.plane_count(); ++plane) {
        const Size size = format.plane_size(plane);
        (*planes)[plane].resize(size.width * static_cast<std::size_t>(size.height));
        frame.planes[plane] = {(*planes)[plane].data(), size.width};
    }
    for (int y = format.size.height - 1; y >= 0; --y) {
        for (int x = format.size.width - 1; x >= 0; --x) {
            Channels channels = format.encode(paint(x, y));
            if (!format.alpha) channels[3] = 255;
            for (int c = 0; c < stored_channels(format); ++c) sample(frame, c, x, y) = channels[c];
        }
    }
    return frame;
}

Frame flat(const FrameFormat& format, Rgba color) {
    return painted(format, [color](int, int) { return color; });
}

Channels channels_at(const Frame& frame, int x, int y) {
    Channels channels{0, 0, 0, 255};
    for (int c = 0; c < stored_channels(frame.format); ++c) channels[c] = sample(frame, c, x, y);
    return channels;
}

Rgba color_at(const Frame& frame, int x, int y) {
    const Channels stored = channels_at(frame, x, y);
    if (frame.format.is_rgb()) return {stored[0], stored[1], stored[2], stored[3]};
    return YuvDecoder(frame.format.tags)(stored);
}

int max_difference(const Frame& a, const Frame& b) {
    if (a.format != b.format) fail("comparing {} with {}", describe(a.format), describe(b.format));
    int most = 0;
    for (int plane = 0; plane < a.format.plane_count(); ++plane) {
        const Size size = a.format.plane_size(plane);
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) {
                most = std::max(most, std::abs(a.planes[plane].row(y)[x] - b.planes[plane].row(y)[x]));
            }
        }
    }
    return most;
}

int color_distance(Rgba a, Rgba b) {
    return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b), std::abs(a.a - b.a)});
}

}  // namespace gobo::test
