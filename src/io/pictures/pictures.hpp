#pragma once

#include <string_view>

#include "picture_metadata.hpp"

/// The picture formats that their own libraries read, where FFmpeg refuses them or gets them wrong.
namespace gobo::pictures {

inline constexpr int max_file_gibibytes = 2;

/// A picture as its file stores it: red, green, blue and straight alpha, in rows with no gaps.
struct Raster {
    Raster() = default;
    /// Throws past the frame limits. The pixels are opaque white.
    Raster(std::int64_t width, std::int64_t height, bool sixteen_bits);

    std::ptrdiff_t stride() const { return std::ptrdiff_t{size.width} * (is_deep ? 8 : 4); }
    std::uint8_t* row(int y) { return pixels.data() + y * stride(); }
    void unpremultiply();

    Size size;
    /// Whether a sample has 16 bits, and not 8.
    bool is_deep = false;
    bool alpha = false;
    Bytes pixels;
    PictureMetadata metadata;
    /// ITU-T H.273 codes, in which 2 is unknown.
    int primaries = 2;
    int transfer = 2;
};

/// One file, whose header has been read. Errors give the cause, and leave naming the file to the caller.
class Reader {
public:
    virtual ~Reader() = default;

    /// Call it once for a still, and otherwise once for each duration.
    virtual Raster next() = 0;

    std::string_view format;
    bool has_alpha = false;
    /// Of each frame; empty for a still.
    std::vector<Ticks> durations;
};

/// How much of a file is_known() may need.
inline constexpr std::size_t head_bytes = 256;

/// Whether a file that begins so is HEIF, AVIF, TIFF, or a WebP with alpha, metadata or animation.
bool is_known(ByteView head);

/// For such a file.
std::unique_ptr<Reader> open(Bytes file);

/// Nothing unless the header is that of a PNG or of a known file. It reads little more than that.
std::optional<bool> declares_alpha(const std::string& path);

/// In sRGB, for a JPEG whose metadata has a CMYK profile that can be used.
std::optional<Raster> decode_cmyk_jpeg(ByteView file, const PictureMetadata& metadata);

}  // namespace gobo::pictures
