#include "command_line.hpp"

namespace gobo::studio {

std::string program_word() {
    return ".\\gobo";
}

std::string shell_word(const std::string& word) {
    constexpr std::string_view plain =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.:/=\\";
    if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) return word;
    std::string text = "'";
    for (const char letter : word) {
        text += letter;
        // PowerShell takes the curly ones for quotes too. Each is written twice.
        for (const std::string_view quote : {"'", "‘", "’", "‚", "‛"}) {
            if (text.ends_with(quote)) text += quote;
        }
    }
    return text + "'";
}

}  // namespace gobo::studio
