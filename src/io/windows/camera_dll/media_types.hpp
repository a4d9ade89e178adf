#pragma once

#include <optional>

#include "channel.hpp"
#include "one_pin.hpp"

// The modes that Gobo Camera offers, as DirectShow writes them.

namespace gobo::vcam {

/// Times of a frame, in units of 100 ns: from 120 frames a second down to 1.
inline constexpr REFERENCE_TIME shortest_interval = 83'333;
inline constexpr REFERENCE_TIME longest_interval = 10'000'000;

struct Mode {
    FrameRequest request;
    REFERENCE_TIME interval = 333'333;

    /// DirectShow pads each row of RGB to four bytes.
    std::size_t row_bytes() const { return (request.width * bits_of(request.pixels) / 8 + 3) / 4 * 4; }
    std::size_t sample_bytes() const {
        return request.is_rgb() ? row_bytes() * request.height : request.bytes();
    }
};

/// Each size in each format. Gobo's own size is first, if Gobo is running.
class Modes {
public:
    explicit Modes(const Channel& channel);

    ULONG count() const { return count_ * pixels_count; }
    Mode operator[](ULONG index) const;

private:
    std::array<FrameRequest, 9> sizes_{};
    ULONG count_ = 0;
    REFERENCE_TIME interval_ = Mode{}.interval;
};

/// Null if memory has run out.
AM_MEDIA_TYPE* new_type_of(const Mode& mode);

VIDEO_STREAM_CONFIG_CAPS capabilities_of(const Mode& mode);

/// Nothing unless Gobo can serve it, which it can at any even size up to 4K.
std::optional<Mode> mode_of(const AM_MEDIA_TYPE& type);

}  // namespace gobo::vcam
