#include "chain_json.hpp"

#include "fail.hpp"

namespace gobo {
namespace {

Json value_to_json(const ParamSpec& spec, const Value& value) {
    if (std::holds_alternative<Modulated>(value)) return spec.format(value);
    if (const auto* truth = std::get_if<bool>(&value)) return *truth;
    if (const auto* real = std::get_if<double>(&value)) return *real;
    if (const auto* point = std::get_if<Point>(&value)) return Json::array({point->x, point->y});
    if (spec.type == ParamType::integer) return std::get<int>(value);
    return (spec.type == ParamType::color ? "#" : "") + spec.format(value);
}

Json param_to_json(const ParamSpec& spec) {
    Json json;
    json["name"] = spec.name;
    if (!spec.label.empty()) json["label"] = spec.label;
    json["type"] = std::string(type_name(spec.type));
    json["default"] = value_to_json(spec, spec.parse(spec.initial));
    if (spec.initial_for_text)
        json["default_for_text"] = value_to_json(spec, spec.parse(*spec.initial_for_text));
    for (const auto& [key, limit] : {std::pair("min", spec.min), std::pair("max", spec.max)}) {
        if (spec.is_number())
            json[key] = spec.type == ParamType::integer ? Json(static_cast<int>(limit)) : Json(limit);
    }
    if (!spec.choices.empty()) json["choices"] = spec.choices;
    if (!spec.unit.empty()) json["unit"] = spec.unit;
    json["help"] = spec.help;
    return json;
}

}  // namespace

Json effect_to_json(const EffectType& type) {
    Json json;
    json["name"] = type.name;
    json["description"] = type.description;
    json["group"] = type.group;
    Json& params = json["params"] = Json::array();
    for (const ParamSpec& spec : type.params) params.push_back(param_to_json(spec));
    if (type.source) json["path"] = type.source->path;
    return json;
}

Json layer_params_to_json() {
    Json params = Json::array();
    for (const ParamSpec& spec : layer_params()) params.push_back(param_to_json(spec));
    return params;
}

Json chain_to_json(const ChainSpec& chain) {
    Json list = Json::array();
    for (const EffectSpec& effect : chain) {
        Json& json = list.emplace_back();
        json["name"] = effect.name;
        json["enabled"] = effect.enabled;
        Json& params = json["params"] = Json::object();
        for (std::size_t i = 0; i < effect.values.size(); ++i) {
            const ParamSpec& spec = effect.param(i);
            if (effect.values[i]) params[spec.name] = value_to_json(spec, *effect.values[i]);
        }
    }
    return list;
}

std::vector<ChainEdit> edits_from_json(const EffectSpec& effect, const Json& params) {
    std::vector<ChainEdit> edits;
    for (const auto& [name, value] : params.get_ref<const Json::object_t&>()) {
        // The decimal digits of a number such as 0x0f0f0f would pass for hex.
        if (value.is_number() && effect.param(find_param(*effect.type, name)).type == ParamType::color)
            fail<UsageError>("{}: {} is a colour, given as text such as \"ff8800\"", effect.name, name);
        std::string text = value.is_string() ? value.get<std::string>() : value.dump();
        if (value.is_array()) text = text.substr(1, text.size() - 2);
        edits.emplace_back(parse_edit(effect, name, text));
    }
    return edits;
}

ChainSpec chain_from_json(const Json& json) {
    check_chain_length(json.size());
    ChainSpec chain;
    for (const Json& effect : json) {
        chain.emplace_back(
            EffectRequest{effect.at("name").get<std::string>(), {}, effect.at("enabled").get<bool>()});
        for (const ChainEdit& set : edits_from_json(chain.back(), effect.at("params")))
            apply_edit(chain, set);
    }
    return chain;
}

std::string json_text(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace gobo
