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

void fill_color(const Frame& frame, Rgba color) {
    const Channels stored = frame.format.encode(color);
    if (!frame.format.is_rgb()) {
        for (int plane = 0; plane < frame.format.plane_count(); ++plane)
            fill_plane(frame, plane, stored[plane]);
        return;
    }
    for (int y = 0; y < frame.format.size.height; ++y) {
        std::uint8_t* row = frame.planes[0].row(y);
        for (int x = 0; x < frame.format.size.width; ++x) std::memcpy(row + 4 * x, stored.data(), 4);
    }
}

void paste(const Frame& picture, const Frame& frame, int left, int top) {
    Frame window{.format = frame.format, .planes = frame.planes};
    window.format.size = picture.format.size;
    for (int plane = 0; plane < frame.format.plane_count(); ++plane) {
        const Size step = frame.format.subsampling(plane);
        window.planes.at(plane).data = frame.planes.at(plane).row(top / step.height) +
                                       (frame.format.is_rgb() ? 4 * left : left / step.width);
        plane < picture.format.plane_count() ? copy_plane(picture, window, plane)
                                             : fill_plane(window, plane, 255);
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
    paste(picture, boxed, (to.size.width - inner.size.width) / 4 * 2,
          (to.size.height - inner.size.height) / 4 * 2);
    boxed.audio = frame.audio;
    boxed.pts = frame.pts;
    boxed.duration = frame.duration;
    return boxed;
}

}  // namespace gobo
