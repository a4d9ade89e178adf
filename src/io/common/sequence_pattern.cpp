#include "sequence_pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <locale>

#include "file_names.hpp"

namespace gobo {

namespace fs = std::filesystem;

std::optional<SequencePattern> SequencePattern::parse(const fs::path& path) {
    const std::string name = path.filename().string();
    for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
        const std::size_t end = name.find_first_not_of("0123456789", at + 1);
        if (end == std::string::npos || name[end] != 'd') continue;
        // %20d is far likelier to be an escaped space before a word than a field of twenty digits.
        const std::string width = name.substr(at + 1, end - at - 1);
        if (width.size() > 3 || (width.size() > 1 && width.front() != '0')) continue;
        // And 50%done is a word.
        if (width.empty() && std::isalpha(name[end + 1], std::locale::classic())) continue;
        SequencePattern pattern;
        pattern.folder_ = path.parent_path();
        pattern.before_ = name.substr(0, at);
        pattern.after_ = name.substr(end + 1);
        pattern.digits_ = width.empty() ? 1 : std::stoi(width);
        return pattern;
    }
    return std::nullopt;
}

fs::path SequencePattern::path_of(std::int64_t number) const {
    return folder_ / fmt::format("{}{:0{}}{}", before_, number, digits_, after_);
}

std::optional<std::int64_t> SequencePattern::number_in(const std::string& name) const {
    if (name.size() <= before_.size() + after_.size()) return std::nullopt;
    std::int64_t number = -1;
    std::from_chars(name.data() + before_.size(), name.data() + name.size() - after_.size(), number);
    if (number < 0 || in_one_case(path_of(number).filename()) != in_one_case(name)) return std::nullopt;
    return number;
}

// A name of both has the fixed parts of both, and any digits between those.
bool SequencePattern::overlaps(const SequencePattern& other) const {
    constexpr std::size_t most_digits = 18;
    for (std::size_t digits = 1; digits <= most_digits; ++digits) {
        std::string name = before_ + std::string(digits, '1') + after_;
        if (name.size() <= other.before_.size() + other.after_.size()) continue;
        name.replace(0, other.before_.size(), other.before_);
        name.replace(name.size() - other.after_.size(), other.after_.size(), other.after_);
        if (matches(name) && other.matches(name)) return true;
    }
    return false;
}

std::vector<std::int64_t> SequencePattern::existing() const {
    std::vector<std::int64_t> numbers;
    std::error_code no_folder;
    for (const auto& entry : fs::directory_iterator(folder_.empty() ? "." : folder_, no_folder)) {
        if (const auto number = number_in(entry.path().filename().string())) numbers.push_back(*number);
    }
    std::ranges::sort(numbers);
    return numbers;
}

}  // namespace gobo
