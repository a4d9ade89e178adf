#pragma once

#include <string>
#include <vector>

namespace gobo::cli {

/// What the command line takes, as its parser declares it. Completion and the man page come from this.
struct Grammar {
    struct Option {
        /// Such as -o and --output; or one name with no dash, for an argument that stands alone.
        std::vector<std::string> names;
        /// What follows it, such as WxH or auto|cpu|gl. Empty for a flag.
        std::string kind;
        std::string help;

        bool is_positional() const { return !names.front().starts_with('-'); }
    };

    struct Verb {
        std::string name;
        std::string help;
        std::vector<Option> options;
    };

    std::string description;
    std::vector<Verb> verbs;
    std::vector<std::string> examples;
};

/// For the last of the words after the program's name: lines of a completion, a tab and what it means. The
/// line
/// ":files" asks for file names too, after any key= of that word. The shell picks those that match.
std::string completions(const Grammar& grammar, const std::vector<std::string>& words);

/// gobo(1), in roff.
std::string man_page(const Grammar& grammar);

}  // namespace gobo::cli
