#include "mistakes.hpp"

#include <algorithm>
#include <filesystem>

#include "fail.hpp"
#include "registry.hpp"
#include "text.hpp"

namespace gobo::cli {
namespace {

bool is_file(const std::string& name) {
    std::error_code unreachable;
    return std::filesystem::exists(name, unreachable);
}

void refuse_bare_param(const std::string& effect, const std::string& name) {
    const auto type = find_effect(effect);
    for (std::size_t i = 0; i < param_count(*type); ++i) {
        const ParamSpec& spec = param_at(*type, i);
        if (spec.name != name) continue;
        fail<UsageError>("{1} is a parameter of {0}; write it as -e {0} {1}={2}", effect, name,
                         spec.type == ParamType::boolean || spec.type == ParamType::event ? "on" : "VALUE");
    }
}

}  // namespace

bool is_assignment(std::string_view argument) {
    if (argument.starts_with(layer_prefix)) argument.remove_prefix(layer_prefix.size());
    const std::size_t end =
        argument.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return end != 0 && end != std::string_view::npos && argument[end] == '=';
}

void check_effect_words(const std::string& effect, const std::string& next) {
    if (const std::size_t space = effect.find(' ');
        space != std::string::npos && is_assignment(effect.substr(space + 1))) {
        fail<UsageError>(
            "an effect and each of its parameters are separate arguments; write -e {} without the quotes",
            effect);
    }
    if (is_file(next)) return;
    refuse_bare_param(effect, next);
    if (std::ranges::count(builtin_effects(), next, &EffectType::name) > 0)
        fail<UsageError>("each effect needs its own -e; write -e {}", next);
}

void refuse_command(const std::string& word) {
    if (is_file(word) || word == "demo" || word == "camera")
        fail<UsageError>("the command comes first; write gobo run {}", word);
    fail<UsageError>("there is no command '{}'; {}", word,
                     suggest(word, std::array<std::string, 7>{"run", "studio", "scatter", "effects",
                                                              "devices", "doctor", "vcam"}));
}

void refuse_option(const std::string& argument, std::span<const std::string> known,
                   std::span<const EffectRequest> effects) {
    const std::string option = argument.substr(0, argument.find('='));
    const std::string name = option.substr(std::min(option.find_first_not_of('-'), option.size()));
    for (const EffectRequest& effect : effects) refuse_bare_param(effect.name, name);
    const std::string* near = nearest_name(name, known);
    fail<UsageError>("there is no option '{}'; {}", option,
                     near != nullptr ? fmt::format("did you mean '--{}'?", *near) : "see --help");
}

void refuse_second_input(const std::string& argument) {
    if (is_assignment(argument))
        fail<UsageError>("'{}' must come straight after -e and the effect's name", argument);
    if (argument == "/" || parse_number(argument))
        fail<UsageError>(
            "'{}' has no place here; put quotes round a value that has spaces, as in kernel='X 7 / 3 5 1'",
            argument);
    fail<UsageError>(
        "'{}' is a second input; an output needs -o, many inputs need one such as 'out/{{name}}.png', and a "
        "sequence is named like f%04d.png",
        argument);
}

}  // namespace gobo::cli
