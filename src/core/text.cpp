#include "text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <locale>
#include <sstream>
#include <vector>

namespace gobo {
namespace {

/// The first code point and its length in bytes, which is negative if the bytes are not UTF-8.
std::pair<char32_t, std::ptrdiff_t> first_code_point(std::string_view text) {
    utf8proc_int32_t code = 0;
    const auto length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
    return {static_cast<char32_t>(code), length};
}

/// Insertions, deletions, substitutions and swaps of neighbours, each counted once.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const std::size_t substitution = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
            cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, substitution});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[a.size()][b.size()];
}

}  // namespace

std::optional<std::u32string> decode_utf8(std::string_view text) {
    std::u32string codes;
    while (!text.empty()) {
        const auto [code, length] = first_code_point(text);
        if (length < 0) return std::nullopt;
        codes += code;
        text.remove_prefix(length);
    }
    return codes;
}

void append_utf8(std::string& text, char32_t glyph) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(glyph), bytes.data());
    text.append(bytes.begin(), bytes.begin() + length);
}

std::string printable(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const auto [code, length] = first_code_point(text);
        const bool plain = length > 0 && !is_control(code);
        if (plain) {
            safe += text.substr(0, length);
        } else {
            safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
        }
        text.remove_prefix(plain ? length : 1);
    }
    return safe;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = std::tolower(letter, std::locale::classic());
    return lower;
}

std::optional<double> parse_number(std::string_view text) {
    // A stream, because Emscripten has no from_chars for floats.
    std::istringstream stream{std::string(text)};
    stream.imbue(std::locale::classic());
    double value = 0;
    if (!(stream >> value) || !(stream >> std::ws).eof()) return std::nullopt;
    return value;
}

const std::string* nearest_name(std::string_view wrong, std::span<const std::string> names) {
    const std::string typed = lower_case(wrong);
    const std::string* nearest = nullptr;
    std::size_t least = 2 + typed.size() / 6;
    for (const std::string& name : names) {
        const bool shortened = typed.size() >= 3 && name.starts_with(typed);
        const std::size_t distance = shortened ? 1 : edit_distance(typed, lower_case(name));
        if (distance < std::min(least, name.size())) {
            least = distance;
            nearest = &name;
        }
    }
    return nearest;
}

std::string suggest(std::string_view wrong, std::span<const std::string> names) {
    if (const std::string* nearest = nearest_name(wrong, names))
        return fmt::format("did you mean '{}'?", *nearest);
    if (names.empty()) return "there is none";
    return fmt::format("choose from {}", fmt::join(names, ", "));
}

}  // namespace gobo
