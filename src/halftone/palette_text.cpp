#include <algorithm>
#include <charconv>
#include <set>

#include "palette_files.hpp"
#include "words.hpp"

namespace gobo::halftone {
namespace {

constexpr std::string_view separators = " \t,;\"'()\x1a";

struct Line {
    int number;
    std::string_view text;
    std::vector<std::string_view> words;

    [[noreturn]] void refuse_as(std::string_view wanted) const {
        refuse<Error>("line ", number, ": '", text.substr(0, 40), "' is not ", wanted);
    }
};

/// Those that hold anything, without their indents.
std::vector<Line> lines_of(std::string_view text) {
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    std::vector<Line> lines;
    for (int number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(line.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
        if (auto words = split(line, separators); !words.empty())
            lines.push_back({number, line.substr(line.find_first_not_of(" \t")), std::move(words)});
    }
    return lines;
}

std::optional<std::uint32_t> whole_number(std::string_view word, int base) {
    std::uint32_t number = 0;
    const char* const begin = std::to_address(word.begin());
    const auto [end, error] = std::from_chars(begin, begin + word.size(), number, base);
    return error == std::errc() && end == begin + word.size() ? std::optional(number) : std::nullopt;
}

std::optional<Color> hex_color(std::string_view word, bool alpha_first = false) {
    if (word.starts_with('#')) {
        word.remove_prefix(1);
        alpha_first = false;
    }
    if (word.starts_with("0x") || word.starts_with("0X")) word.remove_prefix(2);
    const std::optional<std::uint32_t> number = whole_number(word, 16);
    if (!number || (word.size() != 3 && word.size() != 6 && word.size() != 8)) return std::nullopt;
    const std::uint32_t bits = word.size() == 8 && !alpha_first ? *number >> 8 : *number;
    const auto channel = [&](int i) {
        return static_cast<std::uint8_t>(word.size() == 3 ? (bits >> 4 * i & 15) * 17 : bits >> 8 * i);
    };
    return Color{channel(2), channel(1), channel(0)};
}

/// Red, green and blue from 0 to 255. An alpha or a name may follow.
std::optional<Color> decimal_color(std::span<const std::string_view> words) {
    if (words.size() < 3) return std::nullopt;
    std::array<std::uint8_t, 3> channels{};
    for (int i = 0; i < 3; ++i) {
        const std::optional<std::uint32_t> number = whole_number(words[i], 10);
        if (!number || *number > 255 || words[i].size() > 3) return std::nullopt;
        channels[i] = static_cast<std::uint8_t>(*number);
    }
    return Color{channels[0], channels[1], channels[2]};
}

Color required_decimal(const Line& line) {
    const std::optional<Color> color = decimal_color(line.words);
    if (!color) line.refuse_as("three numbers from 0 to 255");
    return *color;
}

Palette parse_gimp(std::span<const Line> lines) {
    Palette palette;
    for (const Line& line : lines) {
        const bool setting = palette.empty() && line.words[0].find(':') != std::string_view::npos;
        if (!setting && !line.text.starts_with('#')) palette.push_back(required_decimal(line));
    }
    return palette;
}

/// A version, a count, and the colours.
Palette parse_jasc(std::span<const Line> lines) {
    if (lines.size() < 2) refuse<Error>("this JASC palette is cut off");
    const std::optional<std::uint32_t> count = whole_number(lines[1].words[0], 10);
    if (!count || lines[1].words.size() > 1) lines[1].refuse_as("the number of colours");
    Palette palette;
    std::ranges::transform(lines.subspan(2), std::back_inserter(palette), required_decimal);
    if (palette.size() != *count)
        refuse<Error>("line ", lines[1].number, " promises ", *count, " colours, and there are ",
                      palette.size());
    return palette;
}

/// Whether it has no colour in it, and is too unlike one to be a slip.
bool is_prose(const Line& line) {
    std::set<char> odd_letters(line.words[0].begin(), line.words[0].end());
    std::erase_if(odd_letters,
                  [](char letter) { return letter == '#' || std::isxdigit(letter, std::locale::classic()); });
    const auto is_color = [](std::string_view word) { return word.size() > 4 && hex_color(word); };
    const bool phrase = line.words.size() > 1 && !whole_number(line.words[0], 10) &&
                        (odd_letters.size() > 1 || line.words[0].size() < 5);
    return (phrase || odd_letters.size() >= 3) && !hex_color(line.words[0]) &&
           std::ranges::none_of(line.words, is_color);
}

/// Nothing unless the line is of decimals, with or without "rgb" before them.
std::optional<Color> decimal_line(Line line) {
    const bool labelled = plain_name(line.words[0]) == "rgb";
    if (labelled) line.words.erase(line.words.begin());
    const auto is_decimal = [](std::string_view word) { return word.size() <= 3 && whole_number(word, 10); };
    const auto numbers = std::ranges::find_if_not(line.words, is_decimal) - line.words.begin();
    if (numbers < 3 && !labelled) return std::nullopt;
    if (numbers > 3) line.refuse_as("red, green and blue alone");
    return required_decimal(line);
}

/// Throws if every colour of eight digits is opaque when it is read the other way, and not as it is.
void check_alpha_order(std::span<const std::string_view> words, bool alpha_first) {
    const auto opaque = [&](bool first) {
        return std::ranges::all_of(
            words, [&](std::string_view word) { return plain_name(word.substr(first ? 0 : 6, 2)) == "ff"; });
    };
    if (words.size() > 2 && opaque(!alpha_first) && !opaque(alpha_first))
        refuse<Error>(
            "its colours could be AARRGGBB or RRGGBBAA; name it .txt for the first, or .hex for the second");
}

Palette parse_hex(std::span<const Line> lines, bool alpha_first) {
    Palette palette;
    std::vector<std::string_view> with_alpha;
    for (const Line& line : lines) {
        if (line.text.starts_with(';') || line.text.starts_with("//") || line.words[0] == "#") {
            alpha_first = alpha_first || plain_name(line.text).find("paint.net") != std::string::npos;
            continue;
        }
        if (const std::optional<Color> color = decimal_line(line)) {
            palette.push_back(*color);
            continue;
        }
        if ((&line == lines.data() || line.text.starts_with('#')) && is_prose(line)) continue;
        for (const std::string_view& word : line.words) {
            // A spreadsheet turns 000080 into 80, and 000800 into what would be the short form of 880000.
            const bool bare_number = word.size() == 3 && word != "000" && whole_number(word, 10);
            const std::optional<Color> color = bare_number ? std::nullopt : hex_color(word, alpha_first);
            const bool is_name = word.size() < 5 || word.size() > 9 ||
                                 word.find_first_of("0123456789") == std::string_view::npos;
            if (!color && &word != line.words.data() && is_name) break;
            if (!color) line.refuse_as("a hex colour such as ff8800; a comment begins with ;");
            palette.push_back(*color);
            if (word.size() == 8 && whole_number(word, 16)) with_alpha.push_back(word);
        }
    }
    check_alpha_order(with_alpha, alpha_first);
    return palette;
}

}  // namespace

Palette parse_text_palette(std::string_view text, bool alpha_first) {
    const std::vector<Line> lines = lines_of(text);
    // A title may stand above the line that names the form.
    for (std::size_t i = 0; i < std::min<std::size_t>(lines.size(), 3); ++i) {
        const std::string heading = plain_name(lines[i].text);
        if (heading.starts_with("gimppalette")) return parse_gimp(std::span(lines).subspan(i + 1));
        if (heading.starts_with("jascpal")) return parse_jasc(std::span(lines).subspan(i + 1));
    }
    return parse_hex(lines, alpha_first);
}

Palette parse_colors(std::string_view list) {
    const std::vector<std::string_view> words = split(list, " \t\r\n,;");
    if (decimal_color(words)) refuse("'", list, "' could be decimal; write each colour as six hex digits");
    Palette palette;
    for (const std::string_view word : words) {
        const std::optional<Color> color = hex_color(word);
        if (!color) refuse("'", word, "' is not a hex colour such as ff8800");
        palette.push_back(*color);
    }
    check_range("the number of colours", static_cast<double>(palette.size()), 1, max_colors);
    return palette;
}

}  // namespace gobo::halftone
