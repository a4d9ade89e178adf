#include "osc_packet.hpp"

#include <lo/lo.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

namespace gobo {
namespace {

constexpr int deepest_bundle = 8;

/// liblo's union is aligned for a double, and its arguments are not.
template <class T>
T read_as(const void* argument) {
    T value{};
    std::memcpy(&value, argument, sizeof value);
    return value;
}

bool read_message(std::span<std::uint8_t> bytes, std::vector<OscMessage>& messages) {
    // liblo lacks OSC's colour, r, and has MIDI, m, which is four bytes too.
    const auto tags = std::find(std::ranges::find(bytes, 0), bytes.end(), ',');
    const std::string types(tags, std::find(tags, bytes.end(), 0));
    std::replace(tags, tags + std::ssize(types), std::uint8_t{'r'}, std::uint8_t{LO_MIDI});
    const std::unique_ptr<std::remove_pointer_t<lo_message>, decltype(&lo_message_free)> parsed(
        lo_message_deserialise(bytes.data(), bytes.size(), nullptr), lo_message_free);
    if (!parsed || types.size() != 1U + lo_message_get_argc(parsed.get())) return false;
    OscMessage& message = messages.emplace_back(OscMessage{reinterpret_cast<const char*>(bytes.data())});
    lo_arg** next = lo_message_get_argv(parsed.get());
    for (const char type : std::string_view(types).substr(1)) {
        const void* argument = *next++;
        switch (type) {
            case LO_INT32:
                message.arguments.emplace_back(std::int64_t{read_as<std::int32_t>(argument)});
                break;
            case LO_INT64: message.arguments.emplace_back(read_as<std::int64_t>(argument)); break;
            case LO_FLOAT: message.arguments.emplace_back(double{read_as<float>(argument)}); break;
            case LO_DOUBLE: message.arguments.emplace_back(read_as<double>(argument)); break;
            case LO_TRUE:
            case LO_FALSE: message.arguments.emplace_back(std::int64_t{type == LO_TRUE}); break;
            case LO_STRING:
            case LO_SYMBOL:
                message.arguments.emplace_back(std::string(static_cast<const char*>(argument)));
                break;
            case 'r':
                for (const std::uint8_t level : read_as<std::array<std::uint8_t, 4>>(argument))
                    message.arguments.emplace_back(std::int64_t{level});
                break;
            default: break;
        }
    }
    return true;
}

/// A bundle is "#bundle", a time tag, and elements that each begin with their big-endian size.
bool read_element(std::span<std::uint8_t> bytes, int depth, std::vector<OscMessage>& messages) {
    if (bytes.empty() || bytes.size() % 4 != 0) return false;
    if (bytes[0] == '/') return read_message(bytes, messages);
    constexpr std::size_t header = 16;
    if (depth == deepest_bundle || bytes.size() < header || std::memcmp(bytes.data(), "#bundle", 8) != 0)
        return false;
    for (bytes = bytes.subspan(header); !bytes.empty();) {
        std::size_t size = 0;
        for (const std::uint8_t byte : bytes.first(4)) size = size << 8 | byte;
        if (size > bytes.size() - 4 || !read_element(bytes.subspan(4, size), depth + 1, messages))
            return false;
        bytes = bytes.subspan(4 + size);
    }
    return true;
}

}  // namespace

std::optional<std::vector<OscMessage>> parse_osc(std::span<std::uint8_t> packet) {
    std::vector<OscMessage> messages;
    if (!read_element(packet, 0, messages)) return std::nullopt;
    return messages;
}

}  // namespace gobo
