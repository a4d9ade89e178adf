#include "command_line.hpp"

#include <algorithm>

namespace gobo::studio {
namespace {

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

}  // namespace

std::string size_text(Size size) {
    const auto side = [](int length) { return length > 0 ? std::to_string(length) : ""; };
    return side(size.width) + "x" + side(size.height);
}

std::vector<std::string> run_command(const SourceChoice& source, const Lineup& lineup,
                                     std::span<const std::string> more) {
    std::vector<std::string> words{"gobo", "run", source.name};
    if (source.size) words.insert(words.end(), {"--size", size_text(*source.size)});
    if (source.mirror) words.emplace_back("--mirror");
    for (const ChosenEffect& effect : lineup) {
        if (!effect.request.enabled) continue;
        words.insert(words.end(), {"-e", effect.request.name});
        for (const auto& [parameter, text] : effect.request.params)
            words.emplace_back(parameter).append("=").append(text);
    }
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

std::string shell_line(std::span<const std::string> words) {
    std::string line;
    for (const std::string& word : words) line.append(line.empty() ? "" : " ").append(shell_word(word));
    return line;
}

}  // namespace gobo::studio
