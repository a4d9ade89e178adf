#pragma once

#include "container.hpp"

// A stream's format is fixed before its first frame, which may be the only opaque one.

namespace gobo::media {

/// Whether any frame of a seekable GIF has a clear pixel. It leaves the container at its beginning.
bool gif_turns_clear(Container& gif);

/// Whether the header of a picture file has room for alpha. `codec` is that of its sequence. A bad file has
/// none.
bool declares_alpha(const std::string& path, AVCodecID codec);

}  // namespace gobo::media
