#pragma once

#include "av.hpp"

// Whether a file stops in the middle of something, for the formats that FFmpeg reads up to there without a
// word. These move the read position.

namespace gobo::media {

bool is_cut_ogg(AVIOContext* io);

/// `packet_start` is where any one packet begins. One that cannot be sought must have been read to its end.
bool is_cut_transport_stream(AVIOContext* io, std::int64_t packet_start, std::int64_t packet_size);

}  // namespace gobo::media
