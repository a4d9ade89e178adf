#include <fmt/format.h>

#include "chain_json.hpp"
#include "commands.hpp"
#include "preset.hpp"
#include "shader_files.hpp"
#include "text.hpp"

namespace gobo::cli {
namespace {

using Registry = std::span<const EffectType>;

std::string as_json(Registry types) {
    Json list = Json::array();
    for (const EffectType& type : types) list.push_back(effect_to_json(type));
    return json_text(list, 2) + "\n";
}

/// As it would be typed in a shell.
std::string initial_text(const ParamSpec& spec) {
    return spec.type == ParamType::text || spec.initial.empty() || spec.initial.find(' ') != std::string::npos
               ? fmt::format("'{}'", spec.initial)
               : spec.initial;
}

std::string accepted(const ParamSpec& spec) {
    std::string text(type_name(spec.type));
    if (spec.is_number())
        text +=
            fmt::format(", {:g} to {:g}{}{}", spec.min, spec.max, spec.unit.empty() ? "" : " ", spec.unit);
    if (!spec.choices.empty())
        text = fmt::format("{}{}", spec.type == ParamType::choice ? "" : text + ", or ",
                           fmt::join(spec.choices, ", "));
    if (spec.initial_for_text)
        text += fmt::format("; {} when text is the only output", *spec.initial_for_text);
    return text;
}

std::string as_summary(Registry types) {
    std::string text;
    for (const EffectType& type : types) text += fmt::format("{:<12}{}\n", type.name, type.description);
    const char* heading = "\nIn your shader folders:\n";
    for (const auto& [name, path] : installed_shaders())
        text +=
            fmt::format("{}{:<32}{}\n", std::exchange(heading, ""), printable(name) + " ", printable(path));
    text += "\nPresets, for --preset NAME:\n";
    for (const BuiltinPreset& preset : builtin_presets())
        text += fmt::format("{:<12}{}\n", preset.name, preset.description());
    return text +
           "\ngobo effects NAME lists the parameters of an effect, or of a shader file.\ngobo effects layer "
           "lists those that every effect has, such as mix, blend and mask.\n";
}

std::string as_details(const EffectType& type) {
    std::string text = fmt::format("{}{}{}\n\n", printable(type.name), type.description.empty() ? "" : ": ",
                                   type.description);
    for (const ParamSpec& spec : type.params) {
        text += fmt::format("  {:<24} {}\n", spec.name + "=" + initial_text(spec), accepted(spec));
        if (!spec.help.empty()) text += fmt::format("      {}\n", spec.help);
    }
    return text;
}

std::string escaped(std::string_view prose) {
    std::string text;
    for (const char letter : prose) {
        if (std::string_view("|\\_*").find(letter) != std::string_view::npos) text += '\\';
        text += letter;
    }
    return text;
}

std::string as_table(std::span<const ParamSpec> params) {
    std::string text =
        params.empty() ? "" : "\n| Parameter | Default | Values | Meaning |\n|---|---|---|---|\n";
    for (const ParamSpec& spec : params)
        text += fmt::format("| `{}` | `{}` | {} | {} |\n", spec.name, initial_text(spec), accepted(spec),
                            escaped(spec.help));
    return text;
}

EffectType layer_listing() {
    return {.name = "layer",
            .description = "What every effect has beside its own parameters",
            .params = LayerSettings::table().specs()};
}

std::string as_markdown(Registry types) {
    std::string text =
        "# Effects\n\n"
        "`scripts/docs` writes this page from the parameter tables. `gobo effects NAME` prints the same "
        "facts.\n"
        "[How the effects work](methods.md) has the formulas, and the [gallery](gallery.md) shows them side "
        "by side.\n";
    for (const EffectType& type : types) {
        text += fmt::format(
            "\n## {0}\n\n{1}.\n\n![A portrait through {0}](images/{0}.{2})\n", type.name,
            escaped(type.description),
            type.make_cpu && !type.precompile && type.group != "Color" && type.group != "Layers" ? "png"
                                                                                                 : "jpg");
        text += as_table(type.params);
    }
    return text + "\n## Every effect\n\nEach is a [layer](layers.md), and has these parameters too.\n" +
           as_table(layer_params());
}

}  // namespace

void execute(const EffectsCommand& command) {
    Registry types = builtin_effects();
    const auto named = command.name == "layer" ? std::make_shared<const EffectType>(layer_listing())
                       : command.name          ? find_effect(*command.name)
                                               : nullptr;
    if (named) types = {named.get(), 1};
    switch (command.form) {
        case EffectsCommand::Form::json: return print(as_json(types));
        case EffectsCommand::Form::markdown: return print(as_markdown(types));
        case EffectsCommand::Form::text:
            return print(command.name ? as_details(types.front()) : as_summary(types));
    }
}

}  // namespace gobo::cli
