#include <fmt/format.h>

#include "grammar.hpp"
#include "registry.hpp"

namespace gobo::cli {
namespace {

/// So that it is printed as it could be typed, and is never a request.
std::string roff(std::string_view prose) {
    std::string text = "\\&";
    for (const char letter : prose) {
        switch (letter) {
            case '\\': text += "\\e"; break;
            case '-': text += "\\-"; break;
            case '\'': text += "\\(aq"; break;
            default: text += letter;
        }
    }
    return text;
}

std::string man_entry(std::string_view name, std::string_view after, std::string_view meaning) {
    return fmt::format(".TP\n\\fB{}\\fP {}\n{}\n", roff(name), roff(after), roff(meaning));
}

constexpr std::string_view closing_sections = R"(.SH EXIT STATUS
0 when done, 1 after a failure, 2 for wrong usage, and 3 if the input was cut short or damaged.
.SH ENVIRONMENT
.TP
.B GOBO_SHADER_PATH
Folders of ISF shaders, with colons between them. A shader in one can be named like an effect.
.SH SEE ALSO
.B gobo\-parallel \-\-help
for long renders on several machines. The whole manual is in
.I share/doc/gobo
under the prefix in which Gobo is installed.
)";

}  // namespace

std::string man_page(const Grammar& grammar) {
    std::string page = ".TH GOBO 1 \"\" \"Gobo " GOBO_VERSION
                       "\"\n.nh\n.ad l\n.SH NAME\ngobo \\- real-time video effects engine\n.SH SYNOPSIS\n";
    for (const Grammar::Verb& verb : grammar.verbs) {
        page += fmt::format(".B gobo {}\n", verb.name);
        for (const Grammar::Option& option : verb.options) {
            if (option.is_positional()) page += fmt::format(".RI [ {} ]\n", option.names.front());
        }
        page += ".RI [ options ]\n.br\n";
    }
    page += fmt::format(".SH DESCRIPTION\n{}\n.SH COMMANDS\n", roff(grammar.description));
    for (const Grammar::Verb& verb : grammar.verbs) {
        page += fmt::format(".SS gobo {}\n{}.\n", verb.name, roff(verb.help));
        for (const Grammar::Option& option : verb.options) {
            page += man_entry(fmt::to_string(fmt::join(option.names, ", ")),
                              option.is_positional() ? "" : option.kind, option.help);
        }
    }
    page += ".SH EFFECTS\nEach is shown with its parameters and their defaults.\n";
    for (const EffectType& type : builtin_effects()) {
        page += fmt::format(".SS {}\n{}.\n", type.name, roff(type.description));
        for (const ParamSpec& spec : type.params)
            page += man_entry(fmt::format("{}={}", spec.name, spec.initial), "",
                              spec.choices.empty()
                                  ? spec.help
                                  : fmt::format("{} ({})", spec.help, fmt::join(spec.choices, ", ")));
    }
    page += ".SH EXAMPLES\n.nf\n";
    for (const std::string& example : grammar.examples) page += fmt::format("{}\n", roff(example));
    return fmt::format("{}.fi\n{}", page, closing_sections);
}

}  // namespace gobo::cli
