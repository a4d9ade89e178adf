// The one way in from JavaScript. web/src/engine.ts gives the type of each call. Every Gobo has an instance
// of the module to itself, so there is one State.
#include "catalogue.hpp"
#include "display.hpp"
#include "fail.hpp"
#include "points.hpp"
#include "preset.hpp"
#include "shader_files.hpp"

namespace gobo::web {
namespace {

struct State {
    Pictures pictures;
    std::vector<std::string> warnings;
    /// Empty while the page has no context.
    std::optional<Display> display;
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

Moment moment_in(const Json& request) {
    Moment moment{.pts = from_seconds(request.at("time").get<double>()),
                  .dt = from_seconds(request.at("delta").get<double>()),
                  .index = request.at("index").get<std::int64_t>(),
                  .seed = request.at("seed").get<std::uint64_t>()};
    if (const Json& pointer = request.at("pointer"); !pointer.is_null())
        moment.pointer = {pointer.at("x").get<double>(), pointer.at("y").get<double>(),
                          pointer.at("pressed").get<bool>()};
    return moment;
}

Json region(const void* start, std::size_t bytes) {
    return Json::array({reinterpret_cast<std::uintptr_t>(start), bytes});
}

/// With no display, names and values are only checked.
Json set_chain(State& state, std::span<const EffectRequest> effects,
               std::span<const std::string> origins = {}) {
    if (!state.display) return to_json(outline(effects));
    state.display->chain().replace(effects, origins);
    return to_json(state.display->chain().stages());
}

Json list_builtins() {
    Json all;
    for (const EffectType& type : builtin_effects()) all["effects"].push_back(describe(type));
    for (const BuiltinPreset& preset : builtin_presets()) {
        Json& listed = all["presets"].emplace_back();
        listed["name"] = preset.name;
        listed["description"] = std::string(preset.description());
    }
    return all;
}

Json load_preset(State& state, const std::string& name) {
    const BuiltinPreset* builtin = find_builtin_preset(name);
    const Preset preset =
        parse_preset(builtin != nullptr ? std::string(builtin->text) : read_preset_file(name), name);
    return set_chain(state, preset.effects, preset.origins);
}

Json load_shader(State& state, const std::string& name) {
    const auto shader = std::make_shared<const EffectType>(shader_effect(read_shader(name)));
    if (state.display) {
        const auto programs = shader->precompile(state.display->gl());
        state.display->chain().reload(shader);
    }
    return describe(*shader);
}

Json list_pictures(State& state, const std::string& file) {
    BasicHost host;
    state.listed = state.pictures.list(file, host);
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

Json answer_on_gl(State& state, Display& display, std::string_view call, const Json& request) {
    if (call == "receive") return display.receive(size_in(request), request.at("alpha").get<bool>());
    if (call == "chain") return to_json(display.chain().stages());
    if (call == "pixels") {
        const Frame& frame = display.result();
        return Json::array({reinterpret_cast<std::uintptr_t>(frame.planes[0].data), frame.planes[0].stride,
                            frame.format.size.width, frame.format.size.height});
    }
    if (call == "times") {
        Json times = Json::array();
        for (const EffectTime& time : display.chain().times())
            times.push_back(time.place == Place::cpu ? Json(time.milliseconds) : Json());
        return times;
    }
    if (call == "render") {
        display.render(
            {size_in(request), request.at("nearest").get<bool>(), request.at("mirror").get<bool>()},
            moment_in(request));
    } else if (call == "receiveDemo") {
        display.receive_demo(size_in(request), from_seconds(request.at("time").get<double>()));
    } else if (call == "present") {
        display.present();
    } else if (call == "rebuild") {
        display.rebuild(display.chain().requests());
    } else if (call == "keepPicture") {
        state.pictures.keep(text_in(request, "name"), state.listed.at(request.at("index").get<std::size_t>()),
                            display.take());
    } else if (call == "set") {
        const std::vector<EffectRequest> changes = requests_from(request.at("chain"));
        display.chain().set(request.at("index").get<std::size_t>(), changes.at(0).params);
    } else {
        fail("the engine has no call '{}'", call);
    }
    return {};
}

Json answer(State& state, const Json& request) {
    const std::string call = text_in(request, "call");
    if (call == "builtins") return list_builtins();
    if (call == "describe") return describe(*find_effect(builtin_effects(), text_in(request, "name")));
    if (call == "setChain") return set_chain(state, requests_from(request.at("chain")));
    if (call == "loadPreset") return load_preset(state, text_in(request, "name"));
    if (call == "savePreset")
        return format_preset(outline(requests_from(request.at("chain"))), "preset.toml");
    if (call == "loadShader") return load_shader(state, text_in(request, "name"));
    if (call == "listPictures") return list_pictures(state, text_in(request, "name"));
    if (call == "scatter") return scatter_points(state, request);
    if (call == "dropListed") {
        state.listed.clear();
    } else if (call == "forget") {
        state.pictures.forget(text_in(request, "name"));
    } else if (call == "open") {
        state.display.emplace(state.pictures, state.warnings);
    } else if (call == "close") {
        state.display.reset();
    } else if (state.display) {
        return answer_on_gl(state, *state.display, call, request);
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
    using gobo::web::Json;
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
    reply["warnings"] = std::exchange(state.warnings, {});
    state.reply = reply.dump(-1, ' ', false, Json::error_handler_t::replace);
    return state.reply.c_str();
}
