#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <sstream>

#include "gobo/halftone.hpp"
#include "grammar.hpp"
#include "mistakes.hpp"
#include "preset.hpp"
#include "shader_files.hpp"
#include "sharing.hpp"
#include "text.hpp"

namespace gobo::cli {
namespace {

class Offers {
public:
    void word(std::string_view text, std::string_view meaning = "") {
        lines_ += fmt::format("{}{}\t{}\n", printable(prefix_), printable(text), printable(meaning));
    }

    /// It goes before each word from now on.
    void begin_with(std::string prefix) { prefix_ = std::move(prefix); }

    /// They have a | between them.
    void words(const std::string& list) {
        std::istringstream parts(list);
        for (std::string part; std::getline(parts, part, '|');) word(part);
    }

    void files() { lines_ += ":files\n"; }

    void effects() {
        for (const EffectType& type : builtin_effects()) word(type.name, type.description);
        for (const auto& [name, path] : installed_shaders()) word(name, path);
    }

    void values_of(const Grammar::Option& option) {
        const std::string& name = option.names.back();
        if (name == "--effect" || name == "NAME") {
            effects();
        } else if (name == "--preset") {
            for (const BuiltinPreset& preset : builtin_presets()) word(preset.name, preset.description());
        } else if (name == "INPUT") {
            words(fmt::format("demo|camera|screen|{}", sharing().word));
        } else if (option.kind == "OUTPUT") {
            words(fmt::format("window|vcam|term|null|{}", sharing().word));
        } else if (name == "ACTION") {
            return words("install|uninstall");
        } else if (name == "--codec") {
            return words("h264|hevc|vp9|vp8|av1|prores|ffv1");
        } else if (name == "--kernel") {
            return words(fmt::to_string(fmt::join(halftone::Kernel::names(), "|")));
        } else if (option.kind.starts_with("auto|") || option.kind.starts_with("stretch|")) {
            return words(option.kind);
        } else if (option.kind != "FILE" && option.kind != "PICTURE") {
            return;
        }
        files();
    }

    /// Names until the word has its =, and then that parameter's values.
    void parameters_of(const std::string& effect, const std::string& typed) try {
        const auto type = find_effect(effect);
        if (!is_assignment(typed)) {
            for (std::size_t i = 0; i < param_count(*type); ++i)
                word(param_at(*type, i).name + "=", param_at(*type, i).help);
            return;
        }
        const ParamSpec& spec = param_at(*type, find_param(*type, typed.substr(0, typed.find('='))));
        if (spec.type == ParamType::boolean) words(fmt::format("{0}=on|{0}=off", spec.name));
        for (const std::string& choice : spec.choices) word(fmt::format("{}={}", spec.name, choice));
        if (spec.type == ParamType::file) files();
    } catch (const Error&) {
        // The run will say what is wrong with the name.
        return;
    }

    const std::string& lines() const { return lines_; }

private:
    std::string prefix_;
    std::string lines_;
};

/// The effect whose parameters may follow these words, or null.
const std::string* open_effect(std::span<const std::string> before) {
    while (!before.empty() && is_assignment(before.back())) before = before.first(before.size() - 1);
    if (before.size() < 2) return nullptr;
    const std::string& flag = before[before.size() - 2];
    return flag == "-e" || flag == "--effect" ? &before.back() : nullptr;
}

void complete_verb(const Grammar::Verb& verb, std::span<const std::string> before, const std::string& typed,
                   Offers& offers) {
    std::string flag = before.empty() ? "" : before.back();
    if (const std::size_t sign = typed.find('='); typed.starts_with("--") && sign != std::string::npos) {
        flag = typed.substr(0, sign);
        offers.begin_with(flag + "=");
    }
    const auto pending = std::ranges::find_if(verb.options, [&](const Grammar::Option& option) {
        return !option.is_positional() && !option.kind.empty() && std::ranges::count(option.names, flag) > 0;
    });
    if (pending != verb.options.end()) return offers.values_of(*pending);
    const bool wants_option = typed.starts_with('-');
    if (const std::string* effect = open_effect(before); effect != nullptr && !wants_option)
        return offers.parameters_of(*effect, typed);
    for (const Grammar::Option& option : verb.options) {
        if (option.is_positional() && !wants_option) offers.values_of(option);
        if (option.is_positional() || !wants_option) continue;
        for (const std::string& name : option.names) offers.word(name, option.help);
    }
}

}  // namespace

std::string completions(const Grammar& grammar, const std::vector<std::string>& words) {
    Offers offers;
    for (const Grammar::Verb& verb : grammar.verbs) {
        if (words.size() < 2) {
            offers.word(verb.name, verb.help);
        } else if (verb.name == words.front()) {
            complete_verb(verb, std::span(words).subspan(1, words.size() - 2), words.back(), offers);
        }
    }
    if (words.size() == 1 && words.front().starts_with('-')) offers.words("--help|--version");
    return offers.lines();
}

}  // namespace gobo::cli
