#pragma once

#include <array>
#include <optional>

#include "av.hpp"

// What FFmpeg's GIF decoder does not tell, or does otherwise than browsers do.

namespace gobo::media {

/// A frame's left, top, width and height, as they are stored.
using GifArea = std::array<std::uint8_t, 8>;

struct GifScan {
    bool is_cut = true;
    /// Whether any frame is taken away before the next, which alone can make an opaque canvas clear.
    bool disposes = false;
    /// That of the last frame, if it is to be cleared and names no clear index.
    std::optional<GifArea> opaque_disposal;
};

/// Of a file or a packet. It moves the read position.
GifScan scan_gif(AVIOContext* io);

/// Browsers clear a frame to transparent. FFmpeg paints the background colour, unless that frame names a
/// clear index. So after such a frame, the decoder is given an empty one that does.
class GifDisposal {
public:
    /// Call it before each packet is sent.
    void prepare(AVCodecContext& decoder, const AVPacket& next);

private:
    std::optional<GifArea> pending_;
};

}  // namespace gobo::media
