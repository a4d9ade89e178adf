#pragma once

#include <cmath>
#include <locale>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "gobo/error.hpp"

// What the parsers share. Core has the like, but a game links this library without it.

namespace gobo::halftone {

/// Throws an error whose message is the parts, one after another.
template <class Kind = UsageError, class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
    std::ostringstream message;
    message.imbue(std::locale::classic());
    (message << ... << parts);
    throw Kind(message.str());
}

/// Also refuses what is not a number.
inline void check_range(std::string_view name, double value, double min, double max) {
    if (std::isnan(value) || value < min || value > max)
        refuse(name, " must be from ", min, " to ", max, ", not ", value);
}

/// The runs of text between any of the separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// In lower case, without spaces, hyphens and underscores: "PICO-8" gives "pico8".
std::string plain_name(std::string_view name);

/// The entry of `table` whose `name` is this one, compared as plain names; or null.
template <class Table>
auto find_named(const Table& table, std::string_view name) -> decltype(&table[0]) {
    for (const auto& entry : table) {
        if (plain_name(entry.name) == plain_name(name)) return &entry;
    }
    return nullptr;
}

template <class Table>
std::vector<std::string_view> names_in(const Table& table) {
    std::vector<std::string_view> names;
    names.reserve(std::size(table));
    for (const auto& entry : table) names.push_back(entry.name);
    return names;
}

}  // namespace gobo::halftone
