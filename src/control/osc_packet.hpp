#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace gobo {

struct OscMessage {
    /// True and false are 1 and 0.
    using Argument = std::variant<std::int64_t, double, std::string>;

    std::string address;
    std::vector<Argument> arguments;
};

/// The messages of a packet in order, those in bundles too; nothing if any part is malformed. An argument
/// of a type that no parameter takes is left out.
std::optional<std::vector<OscMessage>> parse_osc(std::span<std::uint8_t> packet);

}  // namespace gobo
