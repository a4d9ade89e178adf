#include "conformer.hpp"

#include <algorithm>
#include <cstring>

namespace gobo {

Size fit_within(Size picture, Size room) {
    const auto scaled = [](std::int64_t side, std::int64_t to, std::int64_t from) {
        return static_cast<int>(std::max<std::int64_t>(1, (2 * side * to + from) / (2 * from)));
    };
    if (std::int64_t{picture.width} * room.height >= std::int64_t{picture.height} * room.width) {
        return {room.width, scaled(picture.height, room.width, picture.width)};
    }
    return {scaled(picture.width, room.height, picture.height), room.height};
}

void fill_black(const Frame& frame, std::uint8_t alpha) {
    const Channels black = frame.format.encode({.a = alpha});
    if (!frame.format.is_rgb()) {
        for (int plane = 0; plane < frame.format.plane_count(); ++plane)
            fill_plane(frame, plane, black[plane]);
        return;
    }
    for (int y = 0; y < frame.format.size.height; ++y) {
        std::uint8_t* row = frame.planes[0].row(y);
        for (int x = 0; x < frame.format.size.width; ++x) std::memcpy(row + 4 * x, black.data(), 4);
    }
}

Frame Conformer::operator()(const Frame& frame, const FrameFormat& to) {
    if (frame.format == to) return frame;
    FrameFormat inner = to;
    if (fit_ != Fit::stretch) inner.size = fit_within(frame.format.size, to.size);
    if (made_for_ != std::pair(frame.format, to)) convert_ = converter_(frame.format, inner);
    made_for_.emplace(frame.format, to);
    Frame picture = convert_(frame.fetched());
    picture.audio = frame.audio;
    if (inner == to) return picture;

    Frame boxed = pool_.make(to);
    fill_black(boxed, fit_ == Fit::clear_bars && to.alpha ? 0 : 255);
    // The corner is even, so that it falls on a chroma sample.
    const int left = (to.size.width - inner.size.width) / 4 * 2;
    const int top = (to.size.height - inner.size.height) / 4 * 2;
    Frame window{.format = inner, .planes = boxed.planes};
    for (int plane = 0; plane < to.plane_count(); ++plane) {
        const Size step = to.subsampling(plane);
        window.planes[plane].data =
            boxed.planes[plane].row(top / step.height) + (to.is_rgb() ? 4 * left : left / step.width);
        copy_plane(picture, window, plane);
    }
    boxed.audio = frame.audio;
    boxed.pts = frame.pts;
    boxed.duration = frame.duration;
    return boxed;
}

}  // namespace gobo
