#include "saved_state.hpp"

#include <algorithm>

#include "chain_json.hpp"
#include "crossfade.hpp"
#include "fail.hpp"
#include "migration.hpp"

namespace gobo::studio {
namespace {

std::string params_in(const Json& params) {
    for (const auto& [name, value] : params.get_ref<const Json::object_t&>()) {
        const bool is_point =
            value.is_array() && value.size() == 2 && value[0].is_number() && value[1].is_number();
        if (value.is_null() || (value.is_structured() && !is_point)) fail("'{}' has no value", name);
    }
    return json_text(params);
}

std::string effects_in(const Json& list, double version) {
    for (const Json& effect : list.get_ref<const Json::array_t&>()) {
        if (!effect.at("name").is_string() || !effect.at("enabled").is_boolean())
            fail("an effect is malformed");
        params_in(effect.at("params"));
    }
    return json_text(version == 1 ? upgrade_version_1(list) : list);
}

Size size_in(const Json& pair, int least) {
    const auto side = [&](int index) {
        return static_cast<int>(std::clamp<double>(pair.at(index).get<double>(), least, max_side));
    };
    return {side(0), side(1)};
}

Framing framing_in(const Json& json) {
    const auto* fit = std::ranges::find(Framing::fit_names, json.at("fit").get<std::string>());
    if (fit == Framing::fit_names.end()) fail("there is no such fit");
    Framing framing{.zoom = std::clamp(json.at("zoom").get<double>(), 1.0, Framing::most_zoom),
                    .fit = static_cast<Framing::Fit>(fit - Framing::fit_names.begin()),
                    .follows = json.at("follow")};
    if (json.contains("crop")) framing.crop = {size_in(json["crop"], 1)};
    if (json.contains("corner") && framing.crop)
        framing.crop->corner = {size_in(json["corner"], 0).width, size_in(json["corner"], 0).height};
    return framing;
}

Json framing_to_json(const Framing& framing) {
    Json json{{"fit", Framing::fit_names.at(static_cast<int>(framing.fit))},
              {"zoom", framing.zoom},
              {"follow", framing.follows}};
    if (framing.crop) json["crop"] = {framing.crop->size.width, framing.crop->size.height};
    if (framing.crop && framing.crop->corner) json["corner"] = *framing.crop->corner;
    return json;
}

MidiBinding binding_in(const Json& json) {
    const bool is_note = json.contains("note");
    MidiBinding binding{is_note, json.at(is_note ? "note" : "cc").get<int>()};
    binding.target.index = json.at("index").get<std::size_t>();
    if (json.contains("effect")) binding.target = {json.at("effect"), json.at("param"), binding.target.index};
    return binding;
}

Json binding_to_json(const MidiBinding& binding) {
    Json json{{binding.is_note ? "note" : "cc", binding.number}, {"index", binding.target.index}};
    if (!binding.target.effect.empty())
        json.update({{"effect", binding.target.effect}, {"param", binding.target.param}});
    return json;
}

SavedState state_in(const Json& json) {
    const auto version = json.at("version").get<double>();
    if (version > state_version)
        fail<NewerState>("it is version {}, and this Gobo reads up to version {}", version, state_version);
    if (version != 1 && version != 2) fail("there is no version {}", version);
    SavedState state;
    const Json& source = json.at("source");
    state.source = {.name = source.at("name"), .mirror = source.at("mirror")};
    if (const Json& size = source.at("size"); !size.is_null() && size_in(size, 0) != Size{})
        state.source.size = size_in(size, 0);
    if (source.contains("framing")) state.source.framing = framing_in(source["framing"]);
    state.effects = effects_in(json.at("effects"), version);
    if (json.contains("earlier")) {
        for (const Json& chain : json.at("earlier")) state.earlier.push_back(effects_in(chain, version));
    }
    for (std::size_t i = 0; i < state.keys.size(); ++i) {
        const Json& key = json.at("keys").at(i);
        state.keys.at(i) = {key.at("label"), key.at("preset"), effects_in(key.at("effects"), version)};
    }
    json.at("preset").get_to(state.preset);
    json.at("folder").get_to(state.folder);
    state.vcam_for_obs = json.value("vcam_for_obs", false);
    for (const Json& binding : json.value("midi", Json::array()))
        state.bindings.push_back(binding_in(binding));
    state.bpm = std::clamp(json.value("bpm", state.bpm), Tempo::spec().min, Tempo::spec().max);
    state.fade = std::clamp(json.value("fade", state.fade), 0.0, Crossfade::spec().max);
    json.at("explorer").at("kernels").get_to(state.kernels);
    state.explorer_params = params_in(json.at("explorer").at("params"));
    const Json& window = json.at("window");
    state.window = {size_in(window.at("size"), 1), std::clamp(window.at("zoom").get<double>(), 0.5, 3.0),
                    window.at("split")};
    return state;
}

}  // namespace

SavedState parse_state(std::string_view text) try {
    // Copying or printing a value takes stack for each level of it.
    const auto shallow = [](int depth, Json::parse_event_t, const Json&) {
        constexpr int deepest = 32;
        if (depth > deepest) fail("it is nested more than {} levels deep", deepest);
        return true;
    };
    return state_in(Json::parse(text, shallow));
} catch (const Json::parse_error&) {
    fail("it is cut short, or is not JSON");
} catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    fail("{}", cause.substr(cause.find("] ") + 2));
}

std::string format_state(const SavedState& state) {
    Json keys = Json::array();
    for (const PresetKey& key : state.keys)
        keys.push_back({{"label", key.label}, {"preset", key.preset}, {"effects", Json::parse(key.effects)}});
    const auto pair = [](Size size) { return Json::array({size.width, size.height}); };
    const SourceChoice& source = state.source;
    Json json{
        {"version", state_version},
        {"source",
         {{"name", source.name},
          {"size", source.size ? pair(*source.size) : Json()},
          {"mirror", source.mirror}}},
        {"effects", Json::parse(state.effects)},
        {"keys", keys},
        {"preset", state.preset},
        {"folder", state.folder},
        {"explorer", {{"kernels", state.kernels}, {"params", Json::parse(state.explorer_params)}}},
        {"window",
         {{"size", pair(state.window.size)}, {"zoom", state.window.zoom}, {"split", state.window.split}}}};
    if (source.framing != Framing{}) json["source"]["framing"] = framing_to_json(source.framing);
    if (state.vcam_for_obs) json["vcam_for_obs"] = true;
    for (const MidiBinding& binding : state.bindings) json["midi"].push_back(binding_to_json(binding));
    if (state.bpm != ControlValues::default_bpm) json["bpm"] = state.bpm;
    if (state.fade > 0) json["fade"] = state.fade;
    for (const std::string& chain : state.earlier) json["earlier"].push_back(Json::parse(chain));
    return json_text(json, 2) + "\n";
}

SavedState merge_states(const SavedState& base, const SavedState& ours, SavedState theirs) {
    constexpr std::size_t most_earlier = 20;
    const auto keep = [&](const std::string& chain) {
        std::erase(theirs.earlier, chain);
        if (chain != "[]") theirs.earlier.push_back(chain);
        if (theirs.earlier.size() > most_earlier) theirs.earlier.erase(theirs.earlier.begin());
    };
    for (const std::string& chain : ours.earlier) {
        if (std::ranges::count(base.earlier, chain) == 0) keep(chain);
    }
    const auto clash = [](const auto& before, const auto& own, const auto& other) {
        return own != before && other != before && other != own;
    };
    if (clash(base.effects, ours.effects, theirs.effects)) keep(theirs.effects);
    for (std::size_t i = 0; i < ours.keys.size(); ++i) {
        if (clash(base.keys[i], ours.keys[i], theirs.keys[i])) keep(theirs.keys[i].effects);
        if (ours.keys[i] != base.keys[i]) theirs.keys[i] = ours.keys[i];
    }
    const auto take = [&](auto... field) {
        ((ours.*field != base.*field ? void(theirs.*field = ours.*field) : void()), ...);
    };
    take(&SavedState::source, &SavedState::effects, &SavedState::preset, &SavedState::folder,
         &SavedState::kernels, &SavedState::explorer_params, &SavedState::window, &SavedState::vcam_for_obs,
         &SavedState::bindings, &SavedState::bpm, &SavedState::fade);
    return theirs;
}

}  // namespace gobo::studio
