#include "indexed.hpp"

#include <algorithm>

#include "picture_writers.hpp"

namespace gobo::media {
namespace {

/// False if the entries run out.
bool add_alpha(const Frame& frame, Indexed& indexed) {
    const auto [width, height] = frame.format.size;
    std::vector<std::int16_t> entries(256 * 256, -1);
    if (const auto clear = std::ranges::find(indexed.palette, 0, &Rgba::a); clear != indexed.palette.end())
        entries[0] = static_cast<std::int16_t>(clear - indexed.palette.begin());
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

std::optional<std::string> indexed_png(const Frame& frame, std::optional<double> dpi) {
    if (!has_indices(frame)) return std::nullopt;
    if (!frame.format.alpha) return pictures::encode_png(*frame.indexed, frame.format.size, dpi);
    Indexed indexed = *frame.indexed;
    if (!add_alpha(frame, indexed)) return std::nullopt;
    return pictures::encode_png(indexed, frame.format.size, dpi);
}

}  // namespace gobo::media
