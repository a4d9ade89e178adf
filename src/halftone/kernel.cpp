#include <algorithm>
#include <cmath>

#include "pass.hpp"
#include "words.hpp"

namespace gobo::halftone {
namespace {

struct NamedKernel {
    std::string_view name;
    std::string_view weights;
    Kernel::Kind kind = Kernel::Kind::diffusion;
    int size = 8;
};

constexpr NamedKernel named_kernels[]{
    {"floyd-steinberg", "X 7 / 3 5 1 : 16"},
    {"jarvis-judice-ninke", "X 7 5 / 3 5 7 5 3 / 1 3 5 3 1 : 48"},
    {"stucki", "X 8 4 / 2 4 8 4 2 / 1 2 4 2 1 : 42"},
    {"burkes", "X 8 4 / 2 4 8 4 2 : 32"},
    {"sierra", "X 5 3 / 2 4 5 4 2 / 2 3 2 : 32"},
    {"sierra-two-row", "X 4 3 / 1 2 3 2 1 : 16"},
    {"sierra-lite", "X 2 / 1 1 0 : 4"},
    {"atkinson", "X 1 1 / 1 1 1 / 1 : 8"},
    {"stevenson-arce", "X 0 32 / 12 0 26 0 30 0 16 / 12 0 26 0 12 / 5 0 12 0 12 0 5 : 200"},
    {"fan", "X 7 / 1 3 5 0 0 : 16"},
    {"shiau-fan", "X 4 / 1 1 2 0 0 : 8"},
    {"shiau-fan-2", "X 8 / 1 1 2 4 0 0 0 : 16"},
    {"ostromoukhov", "", Kernel::Kind::ostromoukhov},
    {"bayer", "", Kernel::Kind::bayer},
    {"bayer-2", "", Kernel::Kind::bayer, 2},
    {"bayer-4", "", Kernel::Kind::bayer, 4},
    {"bayer-8", "", Kernel::Kind::bayer, 8},
    {"bayer-16", "", Kernel::Kind::bayer, 16},
    {"blue-noise", "", Kernel::Kind::blue_noise},
    {"threshold", "", Kernel::Kind::threshold},
    {"maze", "X -1 / 2 -1 2 : 4"},
    {"circuit", "X -1 -1 / 3 -1 3 / -1 : 5"},
};

constexpr std::string_view example = "such as 'X 7 / 3 5 1 : 16'";
constexpr std::string_view spaces = " \t,";

double parse_weight(std::string_view word) {
    if (word == "." || word == "-") return 0;
    std::istringstream stream{std::string(word)};
    stream.imbue(std::locale::classic());
    double weight = 0;
    if (!(stream >> weight) || !stream.eof()) refuse("'", word, "' in the kernel is not a number");
    return weight;
}

bool is_current_cell(std::string_view word) {
    return word == "X" || word == "x" || word == "*";
}

/// Whether `separator` stands anywhere between two digits.
bool joins_digits(std::string_view text, char separator) {
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    for (std::size_t i = 2; i < text.size(); ++i) {
        if (is_digit(text[i - 2]) && text[i - 1] == separator && is_digit(text[i])) return true;
    }
    return false;
}

std::vector<Tap> parse_rows(std::string_view text) {
    std::vector<Tap> taps;
    int indent = 0;
    int top_length = 0;
    int dy = 0;
    for (const std::string_view row : split(text, "/;\r\n")) {
        const std::vector<std::string_view> words = split(row, spaces);
        const int length = static_cast<int>(words.size());
        if (length == 0) continue;
        if (dy == 0) {
            indent = static_cast<int>(std::ranges::find_if(words, is_current_cell) - words.begin());
            top_length = length;
            if (indent == length)
                refuse("the kernel's first row needs an X for the current pixel, ", example);
        }
        // A top row that is padded out to the length of the others is a matrix, in which X may be anywhere.
        const bool aligned = dy == 0 || (indent > 0 && length == top_length);
        if (!aligned && length % 2 == 0) {
            refuse("row ", dy + 1, " of the kernel has ", length,
                   " weights, so it cannot be centred under X; add a 0 at one end, and put any divisor last, "
                   "after a colon");
        }
        for (int i = 0; i < length; ++i) {
            const int dx = i - (aligned ? indent : length / 2);
            const double weight = dx == 0 && dy == 0 ? 0 : parse_weight(words[i]);
            if (weight != 0) taps.push_back({dx, dy, weight});
        }
        ++dy;
    }
    if (dy == 0) refuse("the kernel is empty; give a name, or weights ", example);
    return taps;
}

std::vector<Tap> parse_weights(std::string_view text) {
    if (joins_digits(text, ',') && text.find(' ') != std::string_view::npos &&
        text.find("X,") == std::string_view::npos && text.find("x,") == std::string_view::npos) {
        refuse("a comma in the kernel could be a decimal mark; write 0.5, and put spaces between weights");
    }
    const std::size_t colon = std::min(text.find(':'), text.size());
    std::vector<Tap> taps = parse_rows(text.substr(0, colon));
    double divisor = 0;
    if (colon < text.size()) {
        const std::vector<std::string_view> words = split(text.substr(colon + 1), " \t\r\n");
        if (words.size() == 1) divisor = parse_weight(words[0]);
        if (divisor == 0) refuse("the kernel's divisor must be one number that is not 0");
    } else {
        for (const Tap& tap : taps) divisor += tap.weight;
        if (!taps.empty() && taps.back().dy > 1 && taps.back().dx == 0 && 2 * taps.back().weight == divisor &&
            taps.back().weight > 3)
            refuse("the kernel's last row could be its divisor; put the divisor after a colon, ", example);
        if (std::abs(divisor) < 1e-9) refuse("the kernel's weights sum to 0; give a divisor, ", example);
    }
    for (Tap& tap : taps) tap.weight /= divisor;
    check_taps(taps);
    return taps;
}

}  // namespace

Kernel Kernel::parse(std::string_view text) {
    if (const NamedKernel* named = find_named(named_kernels, text)) {
        return {named->kind, named->weights.empty() ? std::vector<Tap>() : parse_weights(named->weights),
                named->size};
    }
    if (text.find_first_of("/:") == std::string_view::npos && !text.empty() &&
        std::ranges::none_of(split(text, spaces), is_current_cell)) {
        refuse("there is no kernel '", text, "'");
    }
    return {.taps = parse_weights(text)};
}

std::vector<std::string_view> Kernel::names() {
    return names_in(named_kernels);
}

void check_taps(std::span<const Tap> taps) {
    for (const Tap& tap : taps) {
        if (tap.dy < 0 || (tap.dy == 0 && tap.dx <= 0))
            refuse("a kernel cannot pass error to pixels before X, which are done already");
        if (tap.dx < -max_reach || tap.dx > max_reach || tap.dy > max_reach)
            refuse("the kernel is past the limit of ", max_reach, " pixels to each side of X and below it");
        if (!(std::abs(tap.weight) <= max_weight))
            refuse("a weight of the kernel is past the limit of ", max_weight, " times its divisor");
    }
}

void fix_taps(std::span<const Tap> taps, double strength, std::vector<FixedTap>& fixed) {
    fixed.clear();
    for (const Tap& tap : taps) {
        // A hair under its true size, so that products round toward zero at a tie and black stays black.
        long rest = static_cast<long>(tap.weight * strength * 32767.999);
        // A weight of more than 1 is several taps.
        while (rest != 0) {
            const auto part = static_cast<Signal>(std::clamp(rest, -32767L, 32767L));
            fixed.push_back({tap.dx, tap.dy, part});
            rest -= part;
        }
    }
    std::ranges::sort(fixed, std::greater(),
                      [](FixedTap tap) { return std::tuple(tap.dy, tap.dx, tap.weight); });
}

}  // namespace gobo::halftone
