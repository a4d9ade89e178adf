#include "truncation.hpp"

#include <algorithm>
#include <numeric>

namespace gobo::media {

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
