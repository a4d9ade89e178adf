#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gobo::isf {

struct Comment {
    std::string text;
    /// Where it begins, from 1; or 0 if there is none.
    int line = 0;
};

struct SplitText {
    /// Comments are spaces, and every line keeps its number.
    std::string code;
    /// The first block comment ahead of the code that begins with a brace.
    Comment header;
};

/// Takes a file as any editor saves it. Throws, naming the path and line, for what no driver would take.
SplitText split_comments(std::string_view text, const std::string& path);

bool is_word_letter(char letter);
bool is_identifier(std::string_view name);

/// Whether the code has this word, and not merely a longer one, with `next` after it and any blanks.
bool has_word(std::string_view code, std::string_view word, std::string_view next = {});

/// The words and other single characters of the code, outside its directives.
std::vector<std::string_view> tokens_of(std::string_view code);

struct Declaration {
    std::string type;
    std::string name;
};

/// The global variables that are declared with a qualifier such as `uniform`.
std::vector<Declaration> declarations_of(std::string_view code, std::string_view qualifier);

/// A word, or any other single character.
struct Piece {
    std::string_view text;
    bool in_directive;
};
std::vector<Piece> pieces_of(std::string_view code);

bool is_precision(std::string_view word);

/// Code whose tokens, the pieces that are neither blank nor in a directive, can be changed one by one.
class EditableCode {
public:
    explicit EditableCode(std::string_view code);

    std::size_t size() const { return tokens_.size(); }
    /// Nothing, before the first or past the last.
    std::string_view token(std::size_t i) const {
        return i < size() ? std::string_view(pieces_[tokens_[i]]) : "";
    }
    std::string& edit(std::size_t i) { return pieces_[tokens_[i]]; }
    /// Its number as the driver counts, which is after any #line.
    int line_of(std::size_t i) const { return lines_[i]; }

    const std::vector<std::string>& pieces() const { return pieces_; }
    std::size_t piece_of(std::size_t i) const { return tokens_[i]; }

private:
    std::vector<std::string> pieces_;
    std::vector<std::size_t> tokens_;
    std::vector<int> lines_;
};

}  // namespace gobo::isf
