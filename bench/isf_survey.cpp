// Counts the shaders of a folder that load and draw something, and saves a picture of each.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "audio_analysis.hpp"
#include "chains.hpp"
#include "fail.hpp"
#include "frames.hpp"
#include "generated.hpp"
#include "media.hpp"
#include "native_host.hpp"

namespace gobo::test {
namespace {

namespace fs = std::filesystem;

constexpr Size size{256, 144};
constexpr int frames = 24;

void save_png(const Frame& frame, const std::string& path) {
    const auto sink = make_media_sink(path, {.overwrite = true}, {});
    sink->open({.format = frame.format, .still = true});
    sink->write(frame);
    sink->finish();
    sink->commit();
}

/// The demo scene, a third of a second apart, with a chord for sound and perhaps a foot that fades away.
std::vector<Frame> footage(bool fades) {
    const auto audio = std::make_shared<AudioAnalysis>(AudioAnalysis{{{}}});
    for (int i = 0; i < AudioAnalysis::samples; ++i)
        audio->channels[0].wave[i] = 0.4F * std::sin(i / 40.0F) + 0.2F * std::sin(i / 9.0F);
    for (int i = 0; i < AudioAnalysis::bins; ++i)
        audio->channels[0].spectrum[i] = (1 + std::cos(i / 6.0F)) / (2 + i / 20.0F);
    const auto source = open_demo({.size = size, .rate = Rate{3, 1}, .frames = frames});
    std::vector<Frame> all;
    while (const auto item = source->read()) {
        const auto& frame = std::get<Frame>(*item);
        all.push_back(make_conversion(frame.format, {.size = size, .alpha = true})(frame));
        for (int y = size.height - 16; fades && y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x)
                all.back().planes[0].row(y)[4 * x + 3] = 15 * (size.height - y);
        }
        all.back().audio = audio;
    }
    return all;
}

/// Values that move a parameter from its default.
std::vector<std::string> moves_of(const ParamSpec& spec, const std::string& picture) {
    switch (spec.type) {
        case ParamType::boolean:
        case ParamType::event: return {spec.initial == "true" ? "false" : "true"};
        case ParamType::choice: return spec.choices;
        case ParamType::color: return {"ff8000"};
        case ParamType::point: return {"0.3,0.6"};
        case ParamType::file: return {picture};
        default: break;
    }
    const double low = spec.min > -1e6 ? spec.min : 0;
    const double high = spec.max < 1e6 ? spec.max : 1;
    std::vector<std::string> moves;
    for (const double share : {0.4, 0.75, 1.0, 0.0}) {
        const double value = std::lerp(low, high, share);
        moves.push_back(fmt::format("{}", spec.type == ParamType::integer ? std::round(value) : value));
    }
    return moves;
}

/// Nothing; one input moved; or that and a picture for each image input.
enum class Help { none, moved, furnished };

class Survey {
public:
    explicit Survey(const fs::path& output) : picture_((output / ".second.png").string()) {
        save_png(painted({.size = size},
                         [](int x, int y) {
                             return Rgba{static_cast<std::uint8_t>(x),
                                         static_cast<std::uint8_t>((x / 16 + y / 16) % 2 * 200),
                                         static_cast<std::uint8_t>(255 - y)};
                         }),
                 picture_);
    }

    /// Throws unless it loads and draws a frame.
    void run(const std::string& path) {
        Renderer(make_chain({{path}}), {}, host_).start(opaque_.front(), {})();
    }

    /// The frame that makes the shader count, and what that took.
    std::pair<Frame, Help> attempt(const std::string& path) {
        const auto type = find_effect(path);
        const auto programs = type->precompile(host_.gl());
        if (const auto frame = telling_frame(opaque_, {path}, {})) return {*frame, Help::none};
        EffectRequest furnished{path};
        for (const ParamSpec& spec : type->params) {
            if (spec.type == ParamType::file) furnished.params.emplace_back(spec.name, picture_);
        }
        for (const Help help : {Help::moved, Help::furnished}) {
            for (const ParamSpec& spec : type->params) {
                for (const std::string& text : moves_of(spec, picture_)) {
                    const auto frame = telling_frame(
                        opaque_, help == Help::moved ? EffectRequest{path} : furnished, {{spec.name, text}});
                    if (frame) return {*frame, help};
                }
            }
        }
        if (const auto frame = telling_frame(fading_, {path}, {})) return {*frame, Help::none};
        fail("every frame is flat or equal to the input");
    }

private:
    /// The change comes after two frames, as a performer's would. A few levels of rounding are no difference.
    std::optional<Frame> telling_frame(const std::vector<Frame>& inputs, const EffectRequest& effect,
                                       const Params& change) {
        Renderer renderer(make_chain({effect}), {}, host_);
        std::optional<Frame> found;
        for (const Frame& input : inputs) {
            if (&input == &inputs[2]) set(renderer, 0, change);
            const Frame output = renderer.start(input, {.pts = input.pts, .dt = input.duration})();
            if (max_difference(output, input) > 4 &&
                max_difference(output, flat(output.format, color_at(output, 0, 0))) > 4)
                found = output;
        }
        return found;
    }

    NativeHost host_;
    std::string picture_;
    std::vector<Frame> opaque_ = footage(false);
    std::vector<Frame> fading_ = footage(true);
};

void survey(const fs::path& folder, const fs::path& output, bool only_runs) {
    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.path().extension() == ".fs") files.push_back(entry.path());
    }
    std::ranges::sort(files);
    Survey shaders(output);
    int running = 0;
    std::array<int, 3> counts{};
    for (const fs::path& file : files) {
        try {
            shaders.run(file.string());
            ++running;
            if (only_runs) continue;
            const auto [frame, help] = shaders.attempt(file.string());
            save_png(frame, (output / (file.stem().string() + ".png")).string());
            ++counts.at(static_cast<int>(help));
            if (help == Help::furnished)
                fmt::print("{}: it needs a picture as well as an input moved\n", file.filename().string());
        } catch (const Error& error) {
            fmt::print("{}: {}\n", file.filename().string(), error.what());
        }
        std::fflush(stdout);
    }
    fmt::print("{} of {} shaders run\n", running, files.size());
    if (only_runs) return;
    fmt::print("{} of {} shaders count: {} with their defaults, and {} with one input moved\n",
               counts[0] + counts[1], files.size(), counts[0], counts[1]);
}

}  // namespace
}  // namespace gobo::test

int main(int argc, char** argv) try {
    if (argc < 3) gobo::fail("run this through scripts/isf-survey");
    gobo::test::survey(argv[1], argv[2], argc > 3);
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
