#include "command_line.hpp"

namespace gobo::studio {

std::string program_word() {
    return "gobo";
}

std::string shell_word(const std::string& word) {
    constexpr std::string_view plain =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/=@";
    if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) return word;
    // A parameter's name reads better outside the quotes.
    const std::size_t equals = word.find('=');
    const std::size_t bare = equals < word.find_first_not_of(plain) ? equals + 1 : 0;
    std::string text = word.substr(0, bare) + "'";
    for (const char letter : word.substr(bare)) text += letter == '\'' ? R"('\'')" : std::string(1, letter);
    return text + "'";
}

}  // namespace gobo::studio
