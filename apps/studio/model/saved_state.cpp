#include "saved_state.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "fail.hpp"

namespace gobo::studio {
namespace {

using Json = nlohmann::ordered_json;
using Params = std::vector<Chain::Assignment>;

Json json_of(const Params& params) {
    Json json = Json::object();
    for (const auto& [name, text] : params) json[name] = text;
    return json;
}

Json json_of(const std::vector<EffectRequest>& effects) {
    Json list = Json::array();
    for (const EffectRequest& effect : effects)
        list.push_back(
            {{"name", effect.name}, {"enabled", effect.enabled}, {"params", json_of(effect.params)}});
    return list;
}

Params params_in(const Json& json) {
    Params params;
    for (const auto& [name, text] : json.get_ref<const Json::object_t&>())
        params.emplace_back(name, text.get<std::string>());
    return params;
}

std::vector<EffectRequest> effects_in(const Json& list) {
    std::vector<EffectRequest> effects;
    for (const Json& effect : list.get_ref<const Json::array_t&>())
        effects.push_back({effect.at("name"), params_in(effect.at("params")), effect.at("enabled")});
    return effects;
}

Size size_in(const Json& pair, int least) {
    const auto side = [&](int index) {
        return static_cast<int>(std::clamp<double>(pair.at(index).get<double>(), least, max_side));
    };
    return {side(0), side(1)};
}

SavedState state_in(const Json& json) {
    const auto version = json.at("version").get<double>();
    if (version > state_version)
        fail<NewerState>("it is version {}, and this Gobo reads up to version {}", version, state_version);
    if (version != state_version) fail("there is no version {}", version);
    SavedState state;
    const Json& source = json.at("source");
    state.source = {.name = source.at("name"), .mirror = source.at("mirror")};
    if (const Json& size = source.at("size"); !size.is_null() && size_in(size, 0) != Size{})
        state.source.size = size_in(size, 0);
    state.effects = effects_in(json.at("effects"));
    for (std::size_t i = 0; i < state.keys.size(); ++i) {
        const Json& key = json.at("keys").at(i);
        state.keys.at(i) = {key.at("label"), key.at("preset"), effects_in(key.at("effects"))};
    }
    json.at("preset").get_to(state.preset);
    json.at("folder").get_to(state.folder);
    json.at("explorer").at("kernels").get_to(state.kernels);
    state.explorer_params = params_in(json.at("explorer").at("params"));
    const Json& window = json.at("window");
    state.window = {size_in(window.at("size"), 1), std::clamp(window.at("zoom").get<double>(), 0.5, 3.0),
                    window.at("split")};
    return state;
}

}  // namespace

SavedState parse_state(std::string_view text) try {
    return state_in(Json::parse(text));
} catch (const Json::parse_error&) {
    fail("it is cut short, or is not JSON");
} catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    fail("{}", cause.substr(cause.find("] ") + 2));
}

std::string format_state(const SavedState& state) {
    Json keys = Json::array();
    for (const PresetKey& key : state.keys)
        keys.push_back({{"label", key.label}, {"preset", key.preset}, {"effects", json_of(key.effects)}});
    const auto pair = [](Size size) { return Json::array({size.width, size.height}); };
    const SourceChoice& source = state.source;
    const Json json{
        {"version", state_version},
        {"source",
         {{"name", source.name},
          {"size", source.size ? pair(*source.size) : Json()},
          {"mirror", source.mirror}}},
        {"effects", json_of(state.effects)},
        {"keys", keys},
        {"preset", state.preset},
        {"folder", state.folder},
        {"explorer", {{"kernels", state.kernels}, {"params", json_of(state.explorer_params)}}},
        {"window",
         {{"size", pair(state.window.size)}, {"zoom", state.window.zoom}, {"split", state.window.split}}}};
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace gobo::studio
