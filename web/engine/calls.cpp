// The one way in from JavaScript. web/src/engine.ts gives the type of each call. Every Gobo has an instance
// of the module to itself, so there is one State.
#include "audio_analyzer.hpp"
#include "chain_json.hpp"
#include "controllers.hpp"
#include "fail.hpp"
#include "frame_clock.hpp"
#include "migration.hpp"
#include "pinned.hpp"
#include "points.hpp"
#include "preset.hpp"
#include "shader_files.hpp"
#include "web_host.hpp"

namespace gobo::web {
namespace {

struct State {
    WebHost::Kept kept;
    ChainSpec chain;
    FrameClock clock;
    Controllers controllers;
    LiveAudioAnalyzer audio;
    std::vector<float> samples;
    /// Empty while the page has no context.
    std::optional<WebHost> host;
    /// What the last reply points into.
    std::vector<Bytes> listed;
    std::vector<halftone::Point> points;
    std::string reply;
};

std::string text_in(const Json& request, const char* key) {
    return request.at(key).get<std::string>();
}

Size size_in(const Json& request) {
    const auto side = [&](const char* key) {
        return static_cast<std::int64_t>(std::clamp(request.at(key).get<double>(), -1e15, 1e15));
    };
    check_frame_size(side("width"), side("height"));
    return {static_cast<int>(side("width")), static_cast<int>(side("height"))};
}

/// The page has checked these.
Framing framing_in(const Json& request) {
    Framing framing{.zoom = request.at("zoom").get<double>(),
                    .fit = request.at("fit").get<Framing::Fit>(),
                    .follows = request.at("follow").get<bool>()};
    if (const Json& crop = request.at("crop"); !crop.is_null())
        framing.crop = {size_in(crop), std::array{crop.at("x").get<int>(), crop.at("y").get<int>()}};
    return framing;
}

FrameContext next_frame(FrameClock& clock, const Json& request) {
    std::optional<Pointer> pointer;
    if (const Json& at = request.at("pointer"); !at.is_null())
        pointer = {at.at("x").get<double>(), at.at("y").get<double>(), at.at("pressed").get<bool>()};
    clock.set_seed(request.at("seed").get<std::uint64_t>());
    const Ticks time = from_seconds(request.at("time").get<double>());
    return request.at("live").get<bool>() ? clock.next_live(time, pointer) : clock.next(time, pointer);
}

Json region(const void* start, std::size_t bytes) {
    return Json::array({reinterpret_cast<std::uintptr_t>(start), bytes});
}

Json pixels_of(const Frame& frame) {
    return Json::array({reinterpret_cast<std::uintptr_t>(frame.planes[0].data), frame.planes[0].stride,
                        frame.format.size.width, frame.format.size.height});
}

/// While there is no context, names and values are only checked.
Json edit_chain(State& state, const std::vector<ChainEdit>& edits, double fade = 0) {
    ChainSpec next = edited(state.chain, edits);
    check_inputs(next, state.kept.input_names());
    if (state.host) fade > 0 ? state.host->fade_to(next, fade) : state.host->renderer().load(next);
    clear_events(next);
    state.chain = std::move(next);
    return chain_to_json(state.chain);
}

/// A page knows a shader by the name under which it was added.
Json describe_effect(const EffectType& type) {
    Json json = effect_to_json(type);
    if (type.source) json["name"] = type.source->path;
    return json;
}

Json list_builtins() {
    Json all;
    for (const EffectType& type : builtin_effects()) all["effects"].push_back(describe_effect(type));
    all["layerParams"] = layer_params_to_json();
    for (const BuiltinPreset& preset : builtin_presets()) {
        Json& listed = all["presets"].emplace_back();
        listed["name"] = preset.name;
        listed["description"] = std::string(preset.description());
    }
    return all;
}

Json load_shader(State& state, const std::string& name) {
    const auto shader = std::make_shared<const EffectType>(shader_effect(read_shader(name)));
    const auto programs = state.host ? shader->precompile(state.host->gl()) : nullptr;
    edit_chain(state, {edit::Reload{shader}});
    return describe_effect(*shader);
}

Json list_pictures(State& state, const std::string& file) {
    BasicHost files;
    state.listed = state.kept.pictures.list(file, files);
    Json regions = Json::array();
    for (const Bytes& bytes : state.listed) regions.push_back(region(bytes.data(), bytes.size()));
    return regions;
}

Json scatter_points(State& state, const Json& request) {
    Frame map{.format = {.size = size_in(request), .alpha = true}};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): JavaScript holds an address as a number.
    map.planes[0] = {reinterpret_cast<std::uint8_t*>(request.at("pixels").get<std::uintptr_t>()),
                     4 * map.format.size.width};
    state.points = scatter(map, request.at("options"));
    return region(state.points.data(), state.points.size() * sizeof(halftone::Point));
}

Json answer_on_gl(State& state, WebHost& host, std::string_view call, const Json& request) {
    if (call == "receive") return host.receive(size_in(request), request.at("alpha").get<bool>());
    if (call == "receivePixels") return pixels_of(host.receive_pixels(size_in(request)));
    if (call == "pixels") return pixels_of(host.result());
    if (call == "startsInMemory") return host.renderer().starts_in_memory();
    if (call == "times") {
        Json times = Json::array();
        for (const EffectTime& time : host.renderer().times())
            times.push_back(time.device == Device::cpu ? Json(time.milliseconds) : Json());
        return times;
    }
    if (call == "render") {
        FrameContext context = next_frame(state.clock, request);
        context.inputs = state.kept.inputs;
        context.controls = state.controllers.values();
        host.render({size_in(request), request.at("nearest").get<bool>(), request.at("mirror").get<bool>(),
                     framing_in(request)},
                    context, state.audio.analyze(context.dt));
    } else if (call == "receiveDemo") {
        host.receive_demo(size_in(request), from_seconds(request.at("time").get<double>()));
    } else if (call == "keepInput") {
        (*state.kept.inputs)[text_in(request, "name")] = host.take();
        host.renderer().set_inputs(state.kept.input_names());
    } else if (call == "present") {
        host.present();
    } else if (call == "rebuild") {
        // By way of names, so that shaders are read again too.
        ChainSpec chain = chain_from_json(chain_to_json(state.chain));
        host.rebuild(chain);
        state.chain = std::move(chain);
    } else if (call == "keepPicture") {
        state.kept.pictures.keep(text_in(request, "name"),
                                 state.listed.at(request.at("index").get<std::size_t>()), host.take());
    } else {
        fail("the engine has no call '{}'", call);
    }
    return {};
}

/// Nothing if the call is not about the sound, the tempo or the controllers.
std::optional<Json> answer_for_controls(State& state, std::string_view call, const Json& request) {
    Controllers& controllers = state.controllers;
    Json result;
    if (call == "tempo") {
        if (request.contains("bpm"))
            controllers.set_bpm(std::get<double>(Tempo::spec().parse(text_in(request, "bpm"))));
        result["bpm"] = controllers.bpm();
    } else if (call == "tap") {
        controllers.tap();
    } else if (call == "midi") {
        const auto message = MidiMessage::parse(request.at("bytes").get<Bytes>());
        if (message) controllers.receive(*message);
        if (message && message->kind == MidiMessage::Kind::program) result = message->number;
    } else if (call == "control") {
        controllers.receive_osc(text_in(request, "address"), request.at("value").get<double>());
    } else if (call == "reserveAudio") {
        state.samples.resize(request.at("count").get<std::size_t>());
        result = reinterpret_cast<std::uintptr_t>(state.samples.data());
    } else if (call == "addAudio") {
        state.audio.push(state.samples, request.at("channels").get<int>(),
                         request.at("sampleRate").get<int>());
    } else {
        return std::nullopt;
    }
    return std::optional<Json>(std::in_place, std::move(result));
}

Json answer(State& state, const Json& request) {
    const std::string call = text_in(request, "call");
    if (const std::optional<Json> result = answer_for_controls(state, call, request)) return *result;
    if (call == "builtins") return list_builtins();
    if (call == "describe") return describe_effect(*find_effect(text_in(request, "name")));
    if (call == "chain") return chain_to_json(state.chain);
    if (call == "upgradeChain") return upgrade_version_1(request.at("chain"));
    if (call == "setChain") return edit_chain(state, {edit::Replace{chain_from_json(request.at("chain"))}});
    if (call == "set") {
        const EffectSpec& effect = effect_at(state.chain, request.at("index").get<std::size_t>());
        return edit_chain(state, edits_from_json(effect, request.at("params")));
    }
    if (call == "loadPreset")
        return edit_chain(state, {edit::Replace{load_preset(text_in(request, "name"))}});
    if (call == "switchLook") {
        const Json& look = request.at("look");
        ChainSpec next = look.is_string() ? load_preset(look.get<std::string>()) : chain_from_json(look);
        return edit_chain(state, {edit::Replace{with_pinned(state.chain, std::move(next))}},
                          std::get<double>(Crossfade::spec().parse(text_in(request, "fade"))));
    }
    if (call == "needsPerson") {
        return std::ranges::any_of(state.chain,
                                   [](const EffectSpec& effect) { return effect.mask().is_of_person(); });
    }
    if (call == "inputNames") return state.kept.input_names();
    if (call == "input") return pixels_of(state.kept.inputs->at(text_in(request, "name")));
    if (call == "savePreset") return format_preset(state.chain, "preset.toml");
    if (call == "loadShader") return load_shader(state, text_in(request, "name"));
    if (call == "listPictures") return list_pictures(state, text_in(request, "name"));
    if (call == "scatter") return scatter_points(state, request);
    if (call == "dropListed") {
        state.listed.clear();
    } else if (call == "takeModel") {
        // Effects keep pointers into it, so it is given once.
        Bytes model = BasicHost().asset(text_in(request, "name"));
        const vision::Network check(model);
        state.kept.person_model = std::move(model);
    } else if (call == "forget") {
        state.kept.pictures.forget(text_in(request, "name"));
    } else if (call == "open") {
        state.host.emplace(state.kept);
    } else if (call == "close") {
        state.host.reset();
    } else if (state.host) {
        return answer_on_gl(state, *state.host, call, request);
    } else {
        fail("the WebGL context is lost; try again when the browser has restored it");
    }
    return {};
}

}  // namespace
}  // namespace gobo::web

/// Takes {call, ...} and gives {result, warnings} or {error, usage, warnings}, which is valid until the next
/// call.
extern "C" const char* gobo_call(const char* request) {
    using gobo::Json;
    static gobo::web::State state;
    Json reply;
    try {
        Json result = answer(state, Json::parse(request));
        reply["result"] = std::move(result);
    } catch (const std::bad_alloc&) {
        reply["error"] = "the browser has no more memory for this; use a smaller picture or file";
    } catch (const std::exception& error) {
        reply["error"] = error.what();
        reply["usage"] = dynamic_cast<const gobo::UsageError*>(&error) != nullptr;
    }
    reply["warnings"] = std::exchange(state.kept.warnings, {});
    state.reply = gobo::json_text(reply);
    return state.reply.c_str();
}
