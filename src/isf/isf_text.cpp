#include "isf_text.hpp"

#include <algorithm>
#include <charconv>

#include "fail.hpp"

namespace gobo::isf {
namespace {

constexpr std::string_view blanks = " \t\n\f\v";

std::string with_plain_line_ends(std::string_view text) {
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i, 2) != "\r\n") plain += text[i] == '\r' ? '\n' : text[i];
    }
    return plain;
}

}  // namespace

SplitText split_comments(std::string_view text, const std::string& path) {
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
        fail("{}:1: it is UTF-16; save it as UTF-8", path);
    if (text.find('\0') != std::string_view::npos) fail("{}: it is not text, so it is no shader", path);
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);

    SplitText split{with_plain_line_ends(text)};
    std::string& code = split.code;
    bool code_has_begun = false;
    int line = 1;
    for (std::size_t at = 0, end = 0; at < code.size(); at = end) {
        const std::string_view rest = std::string_view(code).substr(at);
        if (rest.starts_with("//")) {
            end = std::min(code.find('\n', at), code.size());
        } else if (rest.starts_with("/*")) {
            end = code.find("*/", at + 2);
            if (end == std::string::npos) fail("{}:{}: this comment has no closing */", path, line);
            std::string inside = code.substr(at + 2, end - at - 2);
            // As in /** and **/.
            inside.erase(inside.find_last_not_of('*') + 1).erase(0, inside.find_first_not_of('*'));
            const std::size_t first = inside.find_first_not_of(blanks);
            if (!code_has_begun && split.header.line == 0 && first != std::string::npos &&
                inside[first] == '{')
                split.header = {inside, line};
            end += 2;
        } else if (rest.starts_with("\xc2\xa0")) {
            // Code that is copied from a web page has no-break spaces.
            end = at + 2;
        } else if (static_cast<unsigned char>(rest[0]) > 0x7e) {
            fail("{}:{}: outside comments, a shader can hold only ASCII; retype this line", path, line);
        } else {
            code_has_begun |= blanks.find(rest[0]) == std::string_view::npos;
            line += rest[0] == '\n' ? 1 : 0;
            end = at + 1;
            continue;
        }
        for (std::size_t i = at; i < end; ++i) code[i] == '\n' ? void(++line) : void(code[i] = ' ');
    }
    return split;
}

bool is_word_letter(char letter) {
    return letter == '_' || (letter >= '0' && letter <= '9') ||
           ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

bool is_identifier(std::string_view name) {
    return !name.empty() && name[0] > '9' && std::ranges::all_of(name, is_word_letter);
}

std::vector<Piece> pieces_of(std::string_view code) {
    std::vector<Piece> pieces;
    bool in_directive = false;
    for (std::size_t at = 0, end = 0; at < code.size(); at = end) {
        for (end = at + 1; end < code.size() && is_word_letter(code[at]) && is_word_letter(code[end]);) ++end;
        if (code[at] == '#') in_directive = true;
        if (code[at] == '\n' && (at == 0 || code[at - 1] != '\\')) in_directive = false;
        pieces.push_back({code.substr(at, end - at), in_directive});
    }
    return pieces;
}

bool is_precision(std::string_view word) {
    return word == "highp" || word == "mediump" || word == "lowp";
}

EditableCode::EditableCode(std::string_view code) {
    int line = 1;
    for (const auto& [text, in_directive] : pieces_of(code)) {
        if (in_directive && pieces_.size() >= 2 && pieces_[pieces_.size() - 2] == "line") {
            // At most nine digits, so that counting on cannot overflow.
            const std::string_view digits = text.substr(0, 9);
            if (std::from_chars(digits.data(), digits.data() + digits.size(), line).ec == std::errc()) --line;
        }
        if (text == "\n") ++line;
        if (!in_directive && text[0] > ' ') {
            tokens_.push_back(pieces_.size());
            lines_.push_back(line);
        }
        pieces_.emplace_back(text);
    }
}

std::vector<std::string_view> tokens_of(std::string_view code) {
    std::vector<std::string_view> tokens;
    for (const auto& [text, in_directive] : pieces_of(code)) {
        if (!in_directive && text[0] > ' ') tokens.push_back(text);
    }
    return tokens;
}

std::vector<Declaration> declarations_of(std::string_view code, std::string_view qualifier) {
    std::vector<std::string_view> tokens = tokens_of(code);
    std::erase_if(tokens, is_precision);
    std::vector<Declaration> found;
    int depth = 0;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        depth += tokens[i] == "(" ? 1 : tokens[i] == ")" ? -1 : 0;
        if (depth != 0 || tokens[i] != qualifier) continue;
        const std::string type(tokens[++i]);
        for (; i + 2 < tokens.size() && is_identifier(tokens[i + 1]) &&
               (tokens[i + 2] == "," || tokens[i + 2] == ";");
             i += 2) {
            found.push_back({type, std::string(tokens[i + 1])});
            if (tokens[i + 2] == ";") break;
        }
    }
    return found;
}

bool has_word(std::string_view code, std::string_view word, std::string_view next) {
    for (std::size_t at = code.find(word); at != std::string_view::npos; at = code.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at > 0 && is_word_letter(code[at - 1])) || (end < code.size() && is_word_letter(code[end])))
            continue;
        if (code.substr(std::min(code.size(), code.find_first_not_of(blanks, end))).starts_with(next))
            return true;
    }
    return false;
}

}  // namespace gobo::isf
