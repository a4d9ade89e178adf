#include "inputs.hpp"

#include <algorithm>
#include <filesystem>

#include "cameras.hpp"
#include "fail.hpp"
#include "framed_input.hpp"
#include "generated.hpp"
#include "looped_source.hpp"
#include "media.hpp"
#include "screen.hpp"
#include "sharing.hpp"

namespace gobo {
namespace {

using Kind = Endpoint::Kind;

Input live_input(const Endpoint& input, SourceOptions options, const Warn& warn, bool interop) {
    if (options.start != Ticks()) fail<UsageError>("a live input has no past to --start in; leave that out");
    options.duration.reset();
    options.frames.reset();
    if (input.kind == Kind::camera) {
        const std::optional<std::string> node =
            input.detail.empty() ? only_camera_in_pipewire() : std::nullopt;
        return node ? shared_input(*node, options, {.warn = warn}) : camera_input(input.detail, options);
    }
    if (input.kind == Kind::screen) return screen_input(input.detail, options, warn);
    if (input.kind == Kind::shared) return shared_input(input.detail, options, {interop, warn});
    options.rate.reset();
    return {.name = without_secrets(input.name),
            .timing = Timing::streamed,
            .comes_back = true,
            .open = [=](const StopFlag& stop) { return open_media(input.name, options, stop, warn); }};
}

Input looped_input(const Endpoint& input, const SourceOptions& options, const Warn& warn) {
    if (!can_seek(input)) {
        fail<UsageError>("a pipe can be read only once, so --loop cannot repeat it; name a file");
    }
    return {.name = input.name, .comes_back = true, .open = [=](const StopFlag& stop) {
                // What is wrong with the file need be said only once.
                const auto open = [=, &stop, say = warn](const SourceOptions& pass) mutable {
                    return open_media(input.detail, pass, stop,
                                      std::exchange(say, [](const std::string&) {}));
                };
                return open_looped(open, options, stop);
            }};
}

Input whole_input(const Endpoint& input, const SourceOptions& options, bool loop, const Warn& warn,
                  bool interop) {
    if (input.is_live()) {
        if (loop) fail<UsageError>("--loop repeats a file; a live input goes on without it");
        return live_input(input, options, warn, interop);
    }
    if (loop && !input.is_generated()) return looped_input(input, options, warn);
    return {.name = input.name, .open = [=](const StopFlag& stop) {
                if (input.is_generated())
                    return input.kind == Kind::demo ? open_demo(options) : open_blank(options);
                return open_media(input.detail, options, stop, warn);
            }};
}

Input whole_playback(const Endpoint& input, const SourceOptions& options,
                     const std::function<void(Ticks)>& measured, const Warn& warn) {
    if (input.kind == Kind::demo) {
        measured(demo::length);
        return whole_input(input, options, false, warn, false);
    }
    return {.name = input.name, .open = [=](const StopFlag& stop) {
                const auto open = [=, &stop, first = true](SourceOptions pass) mutable {
                    if (!std::exchange(first, false)) {
                        pass.start = {};
                        return open_media(input.detail, pass, stop, [](const std::string&) {});
                    }
                    std::unique_ptr<Source> source = open_media(input.detail, pass, stop, warn);
                    const StreamInfo& info = source->info();
                    if (info.duration && !info.still) measured(info.offset + *info.duration);
                    return source;
                };
                return open_looped(open, options, stop, measured);
            }};
}

}  // namespace

std::optional<std::string> only_camera_in_pipewire() {
    if (!std::ranges::all_of(list_video_devices(), &VideoDevice::is_virtual)) return std::nullopt;
    std::vector<SharedVideo> nodes;
    // Without PipeWire, the lack of a camera is the error to give.
    error_from([&] { nodes = list_shared_videos(); });
    const auto camera = std::ranges::find_if(nodes, &SharedVideo::is_camera);
    return camera != nodes.end() ? std::optional(camera->name) : std::nullopt;
}

Input make_input(const Endpoint& input, const SourceOptions& options, bool loop, const Warn& warn,
                 bool interop) {
    return framed_input(
        options, [&](const SourceOptions& whole) { return whole_input(input, whole, loop, warn, interop); });
}

std::vector<std::string> input_names(const NamedEndpoints& inputs) {
    std::vector<std::string> names;
    for (const auto& [name, input] : inputs) names.push_back(name);
    return names;
}

std::map<std::string, Input> make_second_inputs(const NamedEndpoints& inputs, const SourceOptions& main,
                                                bool looped, const Warn& warn) {
    std::map<std::string, Input> made;
    for (const auto& [name, input] : inputs) {
        const SourceOptions options{.mute = true,
                                    .warns_of_damage = main.warns_of_damage,
                                    .seed = main.seed,
                                    .threads = main.threads};
        made[name] = make_input(input, options, looped && can_seek(input), warn);
    }
    return made;
}

bool can_seek(const Endpoint& input) {
    std::error_code missing;
    return input.kind == Kind::demo ||
           (input.kind == Kind::file && !std::filesystem::is_other(input.detail, missing));
}

Input make_playback(const Endpoint& input, const SourceOptions& options,
                    const std::function<void(Ticks)>& measured, const Warn& warn) {
    return framed_input(
        options, [&](const SourceOptions& whole) { return whole_playback(input, whole, measured, warn); });
}

}  // namespace gobo
