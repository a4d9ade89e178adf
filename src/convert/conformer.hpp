#pragma once

#include "host.hpp"

namespace gobo {

/// Brings frames of any format to a wanted one. A frame that has it already passes untouched.
class Conformer {
public:
    using Converter = std::function<Conversion(const FrameFormat& from, const FrameFormat& to)>;

    enum class Fit {
        stretch,
        /// Keep the picture's shape, between black bars.
        letterbox,
        /// The same, but the bars are clear if the format has alpha.
        clear_bars
    };

    Conformer(Converter converter, Fit fit) : converter_(std::move(converter)), fit_(fit) {}
    Conformer(Host& host, Fit fit) : Conformer(std::bind_front(&Host::conversion, &host), fit) {}

    Frame operator()(const Frame& frame, const FrameFormat& to);

private:
    Converter converter_;
    Fit fit_;
    std::optional<std::pair<FrameFormat, FrameFormat>> made_for_;
    Conversion convert_;
    FramePool pool_;
};

/// The largest size with the shape of `picture` that fits in `room`.
Size fit_within(Size picture, Size room);

void fill_color(const Frame& frame, Rgba color);

inline void fill_black(const Frame& frame, std::uint8_t alpha = 255) {
    fill_color(frame, {.a = alpha});
}

/// Copies a picture into a frame of the same layout. The corner must fall on a chroma sample.
void paste(const Frame& picture, const Frame& frame, int left, int top);

}  // namespace gobo
