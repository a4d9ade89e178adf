#include "catalogue.hpp"

#include "chain.hpp"
#include "fail.hpp"

namespace gobo::web {
namespace {

Json value_of(const ParamSpec& spec, const std::string& text) {
    const Value value = spec.parse(text);
    if (const auto* truth = std::get_if<bool>(&value)) return *truth;
    if (const auto* real = std::get_if<double>(&value)) return *real;
    if (const auto* point = std::get_if<Point>(&value)) return Json::array({point->x, point->y});
    if (const auto* whole = std::get_if<int>(&value))
        return spec.type == ParamType::choice ? Json(spec.choices[*whole]) : Json(*whole);
    if (const auto* color = std::get_if<Rgba>(&value)) {
        const std::string opaque = fmt::format("#{:02x}{:02x}{:02x}", color->r, color->g, color->b);
        return color->a == 255 ? opaque : fmt::format("{}{:02x}", opaque, color->a);
    }
    return text;
}

}  // namespace

Json describe(const EffectType& type) {
    Json effect;
    effect["name"] = type.source ? type.source->path : type.name;
    effect["description"] = type.description;
    Json& params = effect["params"] = Json::array();
    for (const ParamSpec& spec : type.params) {
        Json& param = params.emplace_back();
        param["name"] = spec.name;
        param["type"] = std::string(type_name(spec.type));
        param["default"] = value_of(spec, spec.initial);
        if (spec.is_number()) {
            param["min"] = spec.min;
            param["max"] = spec.max;
        }
        if (!spec.choices.empty()) param["choices"] = spec.choices;
        if (!spec.unit.empty()) param["unit"] = spec.unit;
        param["help"] = spec.help;
    }
    return effect;
}

std::vector<EffectRequest> requests_from(const Json& chain) {
    if (chain.size() > Chain::max_effects)
        fail<UsageError>("a chain of {} effects is past the limit of {}", chain.size(), Chain::max_effects);
    std::vector<EffectRequest> requests;
    for (const Json& effect : chain) {
        EffectRequest& request = requests.emplace_back(effect.at("name").get<std::string>());
        request.enabled = effect.at("enabled").get<bool>();
        for (const auto& param : effect.at("params").items())
            request.params.emplace_back(param.key(), param.value().get<std::string>());
    }
    return requests;
}

std::vector<Stage> outline(std::span<const EffectRequest> requests) {
    std::vector<Stage> stages;
    for (const EffectRequest& request : requests) {
        const auto type = find_effect(builtin_effects(), request.name);
        for (const auto& param : request.params) {
            const ParamSpec& spec = type->params[find_param(*type, param.first)];
            at_origin(type->name, [&] { spec.parse(param.second); });
        }
        stages.push_back({.type = type, .request = request});
    }
    return stages;
}

Json to_json(std::span<const Stage> stages) {
    Json chain = Json::array();
    for (const Stage& stage : stages) {
        Json& effect = chain.emplace_back();
        effect["name"] = stage.request.name;
        effect["enabled"] = stage.request.enabled;
        Json& params = effect["params"] = Json::object();
        for (const auto& [name, text] : stage.request.params) {
            const ParamSpec& spec = stage.type->params[find_param(*stage.type, name)];
            if (spec.type != ParamType::event) params[name] = value_of(spec, text);
        }
    }
    return chain;
}

}  // namespace gobo::web
