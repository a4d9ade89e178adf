#include "isf_loops.hpp"

#include "isf_text.hpp"

namespace gobo::isf {
namespace {

std::size_t closing_bracket(const std::string& code, std::size_t open) {
    int depth = 0;
    for (std::size_t at = open; at < code.size(); ++at) {
        depth += code[at] == '(' ? 1 : code[at] == ')' ? -1 : 0;
        if (depth == 0) return at;
    }
    return std::string::npos;
}

}  // namespace

std::string with_limited_loops(std::string code) {
    for (std::size_t at = 0; at < code.size(); ++at) {
        const std::size_t begin = at;
        while (at < code.size() && is_word_letter(code[at])) ++at;
        const std::string word = code.substr(begin, at - begin);
        if (word != "for" && word != "while") continue;
        const std::size_t open = code.find_first_not_of(" \t\n", at);
        const std::size_t close =
            open != std::string::npos && code[open] == '(' ? closing_bracket(code, open) : std::string::npos;
        if (close == std::string::npos) continue;
        const std::string header = code.substr(open, close - open);
        const std::size_t next = code.find_first_not_of(" \t\n", close + 1);
        if (word == "while" && next != std::string::npos && code[next] == ';') {
            // The end of a do.
            code.insert(close, ") && !isf_overran()").insert(open, "(");
        } else if (word == "while" || header.find("++") == std::string::npos ||
                   header.find('<') == std::string::npos) {
            code.insert(close + 1, " if (isf_overran()) break; else ");
        }
    }
    return code;
}

}  // namespace gobo::isf
