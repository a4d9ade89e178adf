#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "framing.hpp"
#include "udp_socket.hpp"

// Each throws a UsageError that names `option` and shows what it takes.

namespace gobo::cli {

/// 1280x720, or 1280x or x720, where the missing side is 0.
Size parse_size(std::string_view option, std::string_view text);

/// 640x480, or with its top left corner, 640x480+100+20.
Framing::Crop parse_crop(std::string_view option, std::string_view text);

/// 30, 12.5 or 30000/1001. 23.976, 29.97 and 59.94 stand for the exact NTSC rates.
Rate parse_rate(std::string_view option, std::string_view text);

/// Seconds, M:SS or H:MM:SS, each with any fraction.
Ticks parse_time(std::string_view option, std::string_view text);

/// Bits a second: 6M, 2500k or 800000.
std::int64_t parse_bitrate(std::string_view option, std::string_view text);

/// 5MB, 500kB, 8MiB or 256000.
std::int64_t parse_bytes(std::string_view option, std::string_view text);

/// PORT, which is on loopback, or HOST:PORT, with brackets around an IPv6 address.
Address parse_address(std::string_view option, std::string_view text);

/// The place of `text` among `choices`.
int parse_choice(std::string_view option, std::string_view text, std::vector<std::string> choices);

std::uint64_t parse_whole(std::string_view option, std::string_view text, std::uint64_t min,
                          std::uint64_t max);

}  // namespace gobo::cli
