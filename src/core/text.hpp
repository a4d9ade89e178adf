#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gobo {

/// Nothing if the bytes are not UTF-8.
std::optional<std::u32string> decode_utf8(std::string_view text);

void append_utf8(std::string& text, char32_t glyph);

/// True for the C0 and C1 codes and DEL, which a terminal would obey instead of showing.
constexpr bool is_control(char32_t code) {
    return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

/// The text as one line that is safe to print: control codes and stray bytes become \xNN.
std::string printable(std::string_view text);

/// ASCII letters only.
std::string lower_case(std::string_view text);

/// A finite decimal number, whatever the locale; nothing if the text holds anything else.
std::optional<double> parse_number(std::string_view text);

/// The name that `wrong` is likeliest a slip for, or null if none is near.
const std::string* nearest_name(std::string_view wrong, std::span<const std::string> names);

/// The remedy for a misspelt name: "did you mean 'cell'?" if one is near, else "choose from a, b, c".
std::string suggest(std::string_view wrong, std::span<const std::string> names);

}  // namespace gobo
