#pragma once

#include "av.hpp"
#include "pictures.hpp"

namespace gobo::media {

/// How to make a stored picture upright: first the transposition, then the flips.
struct Orientation {
    bool transpose = false;
    bool flip_x = false;
    bool flip_y = false;

    static Orientation of_matrix(const std::int32_t* matrix);
    static Orientation of_exif(int code);

    bool operator==(const Orientation&) const = default;
};

/// A frame as it was stored, with its place in time.
struct Picture {
    /// From FFmpeg's decoder. `metadata` is what the file says beyond what that passes on.
    Picture(AvFrame decoded, AVCodecID codec, const PictureMetadata& metadata);
    explicit Picture(pictures::Raster raster);

    Ticks end() const { return pts + duration; }

    /// Whether its format has alpha. Palettes always have room for it, and so does all that the GIF decoder
    /// gives, so for those it is whether any is used.
    bool uses_alpha() const;

    AvFrame frame;
    /// None if a picture library has decoded it.
    AVCodecID codec_id = AV_CODEC_ID_NONE;
    Orientation orientation;
    bool interlaced = false;
    /// Its format has room for alpha, which is all full.
    bool opaque = false;
    /// ICC.
    Bytes profile;
    std::optional<double> dpi;
    Ticks pts{};
    Ticks duration{};
};

/// A picture library decodes as it reads, so its packets carry a raster in the place of data.
void attach_raster(AVPacket& packet, pictures::Raster raster);
pictures::Raster* raster_of(const AVPacket& packet);

}  // namespace gobo::media
