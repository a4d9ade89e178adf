#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "framing.hpp"
#include "stream.hpp"

namespace gobo {

struct SourceOptions {
    /// Scale to this. A side of 0 follows from the other and the picture's shape.
    std::optional<Size> size;
    /// Scale by repeating and dropping pixels, so that there are no new colours.
    bool nearest = false;
    /// Repeat or drop frames to reach this rate. Sources that have no rate of their own take it.
    std::optional<Rate> rate;
    Ticks start{};
    std::optional<Ticks> duration;
    std::optional<std::int64_t> frames;
    bool mirror = false;
    /// Whether to leave out the sound tracks. Effects can still listen to them.
    bool mute = false;
    /// Whether sound that outlasts the video is cut off.
    bool trims_audio = false;
    /// Whether frames are to carry their sound, for effects to read.
    bool needs_audio = false;
    /// Whether damage is told as a warning when it is met, and not only by Source::damage().
    bool warns_of_damage = true;
    std::uint64_t seed = 0;
    int threads = 1;
    /// No source heeds it: make_input() does.
    Framing framing;
};

/// The size that `options` ask for, given the picture's own. Throws past the frame limits.
inline Size wanted_size(const SourceOptions& options, Size own) {
    Size size = options.size.value_or(own);
    // A derived side is even, so that 4:2:0 outputs need no padding. But beside an odd side they need it
    // anyway, and pixel art must keep its exact shape.
    const auto scaled = [&](std::int64_t side, int to, int from) {
        const int step = options.nearest || to % 2 != 0 ? 1 : 2;
        return static_cast<int>(std::max<std::int64_t>(1, (2 * side * to + step * from) / (2 * step * from)) *
                                step);
    };
    if (size.width == 0) size.width = scaled(own.width, size.height, own.height);
    if (size.height == 0) size.height = scaled(own.height, size.width, own.width);
    check_frame_size(size.width, size.height);
    return size;
}

/// Yields upright frames with square pixels and rising timestamps. They are all in info().format, unless
/// they come from a device or a live stream, which may change as it goes.
class Source {
public:
    virtual ~Source() = default;

    virtual const StreamInfo& info() const = 0;

    /// For --explain: what this is, and what is done to its frames before the chain.
    virtual std::string describe() const = 0;

    /// Nothing at the end.
    virtual std::optional<Item> read() = 0;

    /// Frames that a live source has passed over because a newer one had come.
    virtual std::int64_t dropped() const { return 0; }

    /// What has been found wrong with a recording so far, with its name; or nothing.
    virtual std::string damage() const { return ""; }
};

enum class Timing {
    /// Frames come as fast as they are asked for.
    recorded,
    /// Each comes when it happens, as from a camera. Their timestamps mean nothing.
    immediate,
    /// They come over a network, in real time but unevenly.
    streamed
};

/// A source that a live run may close and open again.
struct Input {
    /// For messages.
    std::string name;
    Timing timing = Timing::recorded;
    /// Whether it is worth trying again after a failure.
    bool comes_back = false;
    /// The source stops waiting once the flag is set. One that is live throws when it stalls for seconds.
    std::function<std::unique_ptr<Source>(const StopFlag&)> open;
};

}  // namespace gobo
