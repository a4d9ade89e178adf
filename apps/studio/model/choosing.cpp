#include "choosing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fail.hpp"
#include "output_file.hpp"
#include "preset.hpp"
#include "shader_files.hpp"

namespace gobo::studio {

std::string absolute_path(const std::string& path) {
    std::filesystem::path whole;
    // A step back is kept, since what comes before it may be a link.
    for (const std::filesystem::path& part : std::filesystem::absolute(path)) {
        if (part != ".") whole /= part;
    }
    return whole.string();
}

ChosenEffect choose_effect(std::shared_ptr<const EffectType> type, EffectRequest request) {
    static std::atomic<int> last_id = 0;
    ChosenEffect effect{std::move(type), {std::move(request.name), {}, request.enabled}, ++last_id};
    for (const auto& [parameter, text] : request.params) assign(effect, parameter, text);
    return effect;
}

ChosenEffect choose_effect(EffectRequest request) {
    auto type = find_effect(builtin_effects(), request.name);
    if (is_shader_path(request.name)) {
        request.name = absolute_path(type->source->path);
        if (request.name != type->source->path) type = find_effect({}, request.name);
    }
    return choose_effect(std::move(type), std::move(request));
}

Lineup choose_effects(std::span<const EffectRequest> requests) {
    if (requests.size() > Chain::max_effects)
        fail<UsageError>("a chain of {} effects is past the limit of {}", requests.size(),
                         Chain::max_effects);
    Lineup lineup;
    for (const EffectRequest& request : requests) lineup.push_back(choose_effect(request));
    return lineup;
}

void assign(ChosenEffect& effect, const std::string& parameter, const std::string& text) {
    const ParamSpec& spec = effect.type->params[find_param(*effect.type, parameter)];
    const Value value = at_origin(effect.type->name, [&] { return spec.parse(text); });
    auto& params = effect.request.params;
    const std::string kept = spec.names_file(text) ? absolute_path(text) : text;
    const auto old = std::ranges::find(params, parameter, &Chain::Assignment::first);
    if (value == spec.parse(spec.initial) || spec.type == ParamType::event) {
        if (old != params.end()) params.erase(old);
    } else if (old != params.end()) {
        old->second = kept;
    } else {
        params.emplace_back(spec.name, kept);
    }
}

std::vector<EffectRequest> requests_of(const Lineup& lineup) {
    std::vector<EffectRequest> requests;
    std::ranges::transform(lineup, std::back_inserter(requests), &ChosenEffect::request);
    return requests;
}

std::string text_of(const ParamSpec& spec, const Value& value) {
    switch (spec.type) {
        case ParamType::boolean:
        case ParamType::event: return fmt::to_string(std::get<bool>(value));
        case ParamType::integer: return fmt::to_string(std::get<int>(value));
        case ParamType::real: return fmt::to_string(std::get<double>(value));
        case ParamType::choice: return spec.choices.at(std::get<int>(value));
        case ParamType::point:
            return fmt::format("{},{}", std::get<Point>(value).x, std::get<Point>(value).y);
        case ParamType::color: {
            const auto [r, g, b, a] = std::get<Rgba>(value);
            return fmt::format("{:02x}{:02x}{:02x}{:02x}", r, g, b, a).substr(0, a == 255 ? 6 : 8);
        }
        case ParamType::text:
        case ParamType::file: break;
    }
    return std::get<std::string>(value);
}

Lineup load_preset(const std::string& name) {
    const BuiltinPreset* builtin = find_builtin_preset(name);
    return choose_effects(
        parse_preset(builtin != nullptr ? std::string(builtin->text) : read_preset_file(name), name).effects);
}

void save_preset(const Lineup& lineup, const std::filesystem::path& path) {
    std::vector<Stage> stages;
    for (const ChosenEffect& effect : lineup)
        stages.push_back({.type = effect.type, .request = effect.request});
    OutputFile file(path, true);
    file.write(format_preset(stages, path));
    file.commit();
}

}  // namespace gobo::studio
