#include "frame.hpp"

#include <cstring>

#include "fail.hpp"

namespace gobo {

void check_frame_size(std::int64_t width, std::int64_t height) {
    if (width < 1 || height < 1) fail("a picture of {}x{} has no pixels", width, height);
    if (width > max_side || height > max_side) {
        fail("a picture of {}x{} is past the limit of {} pixels a side", width, height, max_side);
    }
    if (width * height > max_pixels) {
        fail("a picture of {}x{} is past the limit of {} megapixels", width, height, max_pixels / 1'000'000);
    }
}

int FrameFormat::plane_count() const {
    if (is_rgb()) return 1;
    return alpha ? 4 : 3;
}

Size FrameFormat::subsampling(int plane) const {
    const bool chroma = plane == 1 || plane == 2;
    if (chroma && layout == Layout::yuv420) return {2, 2};
    if (chroma && layout == Layout::yuv422) return {2, 1};
    return {1, 1};
}

Size FrameFormat::plane_size(int plane) const {
    if (is_rgb()) return {size.width * 4, size.height};
    const Size shared = subsampling(plane);
    return {ceil_div(size.width, shared.width), ceil_div(size.height, shared.height)};
}

Channels FrameFormat::encode(Rgba color) const {
    return is_rgb() ? Channels{color.r, color.g, color.b, color.a} : to_yuv(color, tags);
}

std::string describe(const FrameFormat& format) {
    const auto [width, height] = format.size;
    const char* alpha = format.alpha ? "a" : "";
    if (format.is_rgb()) return fmt::format("{}x{} rgb{}", width, height, alpha);
    constexpr std::array layouts{"420", "422", "444"};
    constexpr std::array matrices{"bt601", "bt709", "bt2020"};
    return fmt::format("{}x{} yuv{}{} {} {}", width, height, alpha,
                       layouts.at(static_cast<int>(format.layout)),
                       matrices.at(static_cast<int>(format.tags.matrix)),
                       format.tags.range == Range::full ? "full" : "limited");
}

Frame Frame::fetched(gl::Context* context) const {
    if (!fetch) return *this;
    Frame frame = (*fetch)(context);
    frame.pts = pts;
    frame.duration = duration;
    return frame;
}

Frame FramePool::make(const FrameFormat& format) {
    check_frame_size(format.size.width, format.size.height);
    Frame frame{.format = format};
    std::size_t bytes = 0;
    for (int plane = 0; plane < format.plane_count(); ++plane) {
        const Size size = format.plane_size(plane);
        frame.planes[plane].stride = round_up(size.width, padding) + padding;
        bytes += frame.planes[plane].stride * size.height;
    }
    if (bytes / padding != blocks_) buffers_.clear();
    blocks_ = bytes / padding;

    const auto buffer = buffers_.lend(blocks_);
    auto* next = reinterpret_cast<std::uint8_t*>(buffer->data());
    for (int plane = 0; plane < format.plane_count(); ++plane) {
        frame.planes[plane].data = next;
        next = frame.planes[plane].row(format.plane_size(plane).height);
    }
    frame.storage = buffer;
    return frame;
}

std::pair<const std::uint8_t*, int> alpha_row(const Frame& frame, int y) {
    if (frame.format.is_rgb()) return {frame.planes[0].row(y) + 3, 4};
    return {frame.planes[3].row(y), 1};
}

void copy_plane(const Frame& from, const Frame& to, int plane) {
    const Size size = to.format.plane_size(plane);
    for (int y = 0; y < size.height; ++y) {
        std::memcpy(to.planes[plane].row(y), from.planes[plane].row(y), size.width);
    }
}

void fill_plane(const Frame& frame, int plane, std::uint8_t value) {
    const Size size = frame.format.plane_size(plane);
    for (int y = 0; y < size.height; ++y) std::memset(frame.planes[plane].row(y), value, size.width);
}

}  // namespace gobo
