#include "truncation.hpp"

#include <algorithm>
#include <numeric>

namespace gobo::media {

// Follows the blocks as GIF89a lays them out. Anything may come after the trailer.
bool is_cut_gif(AVIOContext* io) {
    const auto skip_color_table = [io](int flags) {
        avio_skip(io, (flags & 0x80) != 0 ? 3 << ((flags & 7) + 1) : 0);
    };
    avio_seek(io, 10, SEEK_SET);
    const int flags = avio_r8(io);
    avio_skip(io, 2);
    skip_color_table(flags);
    for (int kind = 0; kind = avio_r8(io), avio_feof(io) == 0;) {
        if (kind == ';') return false;
        if (kind != ',' && kind != '!') continue;
        if (kind == ',') {
            avio_skip(io, 8);
            skip_color_table(avio_r8(io));
        }
        // An extension's label, or an image's code size.
        avio_r8(io);
        while (const int length = avio_r8(io)) avio_skip(io, length);
    }
    return true;
}

// RFC 3533: a page's header ends with the number of its segments, and then has the length of each.
bool is_cut_ogg(AVIOContext* io) {
    constexpr std::size_t header = 27;
    constexpr std::int64_t longest_page = header + 255 + 255 * 255;
    std::string tail(std::clamp<std::int64_t>(avio_size(io), 0, longest_page), '\0');
    avio_seek(io, avio_size(io) - std::ssize(tail), SEEK_SET);
    avio_read(io, reinterpret_cast<std::uint8_t*>(tail.data()), static_cast<int>(tail.size()));
    const std::size_t at = tail.rfind(std::string_view("OggS\0", 5));
    if (at == std::string::npos) return false;
    const std::string_view page = std::string_view(tail).substr(at);
    if (page.size() < header) return true;
    const std::size_t count = static_cast<std::uint8_t>(page[header - 1]);
    const std::string_view lengths = page.substr(header, count);
    return page.size() < std::accumulate(
                             lengths.begin(), lengths.end(), header + count,
                             [](std::size_t sum, std::uint8_t length) { return sum + length; });
}

bool is_cut_transport_stream(AVIOContext* io, std::int64_t packet_start, std::int64_t packet_size) {
    const bool seekable = (io->seekable & AVIO_SEEKABLE_NORMAL) != 0;
    const std::int64_t end = seekable ? avio_size(io) : avio_tell(io);
    // Blu-ray has 4 bytes before each packet. With 204, FFmpeg's positions are not those of the packets.
    const std::int64_t prefix = packet_size - 188;
    if (prefix != 0 && prefix != 4) return false;
    const std::int64_t rest = (end - packet_start) % packet_size;
    if (rest == 0 || !seekable) return rest != 0;
    // Padding does not begin with the sync byte.
    avio_seek(io, end - rest + prefix, SEEK_SET);
    return rest <= prefix || avio_r8(io) == 0x47;
}

}  // namespace gobo::media
