#include "pictures.hpp"

#include <algorithm>
#include <fstream>
#include <limits>

#include "fail.hpp"
#include "readers.hpp"

namespace gobo::pictures {
namespace {

using namespace std::string_view_literals;
using Opener = std::unique_ptr<Reader> (*)(Bytes);

bool has_at(ByteView head, std::size_t at, std::string_view mark) {
    return head.size() >= at + mark.size() && std::ranges::equal(head.subspan(at, mark.size()), mark);
}

Opener opener_for(ByteView head) {
    if (has_at(head, 4, "ftyp")) return is_avif(head) ? open_avif : is_heif(head) ? open_heif : nullptr;
    if (has_at(head, 0, "RIFF") && has_at(head, 8, "WEBPVP8X")) return open_webp;
    for (const std::string_view mark : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
        if (has_at(head, 0, mark)) return open_tiff;
    }
    return nullptr;
}

template <class Sample>
void divide_by_alpha(std::span<Sample> samples) {
    constexpr std::uint32_t full = std::numeric_limits<Sample>::max();
    for (std::size_t at = 0; at < samples.size(); at += 4) {
        const std::uint32_t alpha = samples[at + 3];
        if (alpha == 0 || alpha == full) continue;
        for (Sample& sample : samples.subspan(at, 3))
            sample = std::min((sample * full + alpha / 2) / alpha, full);
    }
}

}  // namespace

Raster::Raster(std::int64_t width, std::int64_t height, bool sixteen_bits) : is_deep(sixteen_bits) {
    check_frame_size(width, height);
    size = {static_cast<int>(width), static_cast<int>(height)};
    // libswscale reads a little past the last row.
    pixels.assign(stride() * height + FramePool::padding, 255);
}

void Raster::unpremultiply() {
    is_deep ? divide_by_alpha(std::span(reinterpret_cast<std::uint16_t*>(pixels.data()), pixels.size() / 2))
            : divide_by_alpha(std::span(pixels));
}

bool is_known(ByteView head) {
    return opener_for(head) != nullptr;
}

std::unique_ptr<Reader> open(Bytes file) {
    const Opener opener = opener_for(file);
    if (opener == nullptr) fail("it is not a picture that Gobo reads");
    return opener(std::move(file));
}

std::optional<bool> declares_alpha(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    Bytes bytes(head_bytes);
    bytes.resize(file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)).gcount());
    if (has_at(bytes, 1, "PNG")) return png_declares_alpha(path);
    const Opener opener = opener_for(bytes);
    if (opener == nullptr) return std::nullopt;
    if (opener == open_tiff) return tiff_declares_alpha(path);
    bytes.insert(bytes.end(), std::istreambuf_iterator(file), {});
    return opener(std::move(bytes))->has_alpha;
}

}  // namespace gobo::pictures
