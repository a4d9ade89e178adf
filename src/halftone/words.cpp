#include "words.hpp"

#include <algorithm>

namespace gobo::halftone {

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> words;
    for (std::size_t begin = text.find_first_not_of(separators); begin < text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, begin), text.size());
        words.push_back(text.substr(begin, end - begin));
        begin = text.find_first_not_of(separators, end);
    }
    return words;
}

std::string plain_name(std::string_view name) {
    std::string plain;
    for (const char letter : name) {
        if (std::string_view(" -_").find(letter) == std::string_view::npos)
            plain += std::tolower(letter, std::locale::classic());
    }
    return plain;
}

}  // namespace gobo::halftone
