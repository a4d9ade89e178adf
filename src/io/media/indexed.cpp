#include "indexed.hpp"

#include <png.h>

#include "fail.hpp"
#include "media.hpp"

namespace gobo {

std::string encode_png(const Indexed& picture, Size size) {
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(size.width),
                    .height = static_cast<png_uint_32>(size.height),
                    .format = PNG_FORMAT_RGBA_COLORMAP,
                    .colormap_entries = static_cast<png_uint_32>(picture.palette.size())};
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string bytes(length, 0);
    if (png_image_write_to_memory(&image, bytes.data(), &length, 0, picture.indices.data(), 0,
                                  picture.palette.data()) == 0)
        fail("the PNG encoder failed: {}", image.message);
    bytes.resize(length);
    return bytes;
}

}  // namespace gobo

namespace gobo::media {
namespace {

/// False if the entries run out.
bool add_alpha(const Frame& frame, Indexed& indexed) {
    const auto [width, height] = frame.format.size;
    std::vector<std::int16_t> entries(256 * 256, -1);
    for (int y = 0; y < height; ++y) {
        const auto [alphas, step] = alpha_row(frame, y);
        for (int x = 0; x < width; ++x) {
            const std::uint8_t alpha = alphas[x * step];
            if (alpha == 255) continue;
            std::uint8_t& index = indexed.indices[y * width + x];
            std::int16_t& entry = entries[alpha == 0 ? 0 : alpha * 256 + index];
            if (entry < 0) {
                if (indexed.palette.size() == Indexed::most) return false;
                entry = static_cast<std::int16_t>(indexed.palette.size());
                Rgba color = indexed.palette[alpha == 0 ? 0 : index];
                color.a = alpha;
                indexed.palette.push_back(color);
            }
            index = static_cast<std::uint8_t>(entry);
        }
    }
    return true;
}

}  // namespace

bool has_indices(const Frame& frame) {
    const Size size = frame.format.size;
    return frame.indexed && frame.indexed->fits() &&
           std::ssize(frame.indexed->indices) == size.width * size.height;
}

std::pair<const std::uint8_t*, int> alpha_row(const Frame& frame, int y) {
    if (frame.format.is_rgb()) return {frame.planes[0].row(y) + 3, 4};
    return {frame.planes[3].row(y), 1};
}

std::optional<std::string> indexed_png(const Frame& frame) {
    if (!has_indices(frame)) return std::nullopt;
    if (!frame.format.alpha) return encode_png(*frame.indexed, frame.format.size);
    Indexed indexed = *frame.indexed;
    if (!add_alpha(frame, indexed)) return std::nullopt;
    return encode_png(indexed, frame.format.size);
}

}  // namespace gobo::media
