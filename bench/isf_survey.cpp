// Counts the shaders of a folder that load and draw something, and saves a picture of each.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "audio.hpp"
#include "chain.hpp"
#include "fail.hpp"
#include "frames.hpp"
#include "generated.hpp"
#include "media.hpp"
#include "native_host.hpp"

namespace gobo::test {
namespace {

namespace fs = std::filesystem;

constexpr Size size{256, 144};
constexpr int frames = 12;

void save_png(const Frame& frame, const std::string& path) {
    const auto sink = make_media_sink(path, {.overwrite = true}, {});
    sink->open({.format = frame.format, .still = true});
    sink->write(frame);
    sink->finish();
    sink->commit();
}

/// The demo scene, a third of a second apart, with a chord for sound.
std::vector<Frame> footage() {
    const auto audio = std::make_shared<Audio>(Audio{{{}}});
    for (int i = 0; i < Audio::samples; ++i)
        audio->channels[0].wave[i] = 0.4F * std::sin(i / 40.0F) + 0.2F * std::sin(i / 9.0F);
    for (int i = 0; i < Audio::bins; ++i)
        audio->channels[0].spectrum[i] = (1 + std::cos(i / 6.0F)) / (2 + i / 20.0F);
    const auto source = open_demo({.size = size, .rate = Rate{3, 1}, .frames = frames});
    std::vector<Frame> all;
    while (const auto item = source->read()) {
        const auto& frame = std::get<Frame>(*item);
        all.push_back(make_conversion(frame.format, {.size = size, .alpha = true})(frame));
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
    const double between = std::lerp(low, high, 0.4);
    return {fmt::format("{}", spec.type == ParamType::integer ? std::round(between) : between),
            fmt::format("{}", high), fmt::format("{}", low)};
}

class Survey {
public:
    explicit Survey(const fs::path& output) : picture_((output / "second.png").string()) {
        save_png(painted({.size = size},
                         [](int x, int y) {
                             return Rgba{static_cast<std::uint8_t>(x),
                                         static_cast<std::uint8_t>((x / 16 + y / 16) % 2 * 200),
                                         static_cast<std::uint8_t>(255 - y)};
                         }),
                 picture_);
    }

    /// The frame that makes the shader count, and the one input that was moved for it, if any.
    std::pair<Frame, std::string> attempt(const std::string& path) {
        const auto type = find_effect(builtin_effects(), path);
        const auto programs = type->precompile(host_.gl());
        if (const auto frame = telling_frame({path})) return {*frame, ""};
        for (const ParamSpec& spec : type->params) {
            for (const std::string& text : moves_of(spec, picture_)) {
                if (const auto frame = telling_frame({path, {{spec.name, text}}})) return {*frame, spec.name};
            }
        }
        fail("every frame is flat or equal to the input");
    }

private:
    /// As it is seen, over black. A level or two of rounding is no difference.
    std::optional<Frame> telling_frame(const EffectRequest& effect) {
        Chain chain({&effect, 1}, {}, host_);
        std::optional<Frame> found;
        for (const Frame& input : footage_) {
            const Frame output = flatten_(chain.start(input, {.pts = input.pts, .dt = input.duration})());
            if (max_difference(output, flatten_(input)) > 4 &&
                max_difference(output, flat(output.format, color_at(output, 0, 0))) > 4)
                found = output;
        }
        return found;
    }

    NativeHost host_;
    std::string picture_;
    std::vector<Frame> footage_ = footage();
    Conversion flatten_ = make_conversion({.size = size, .alpha = true}, {.size = size});
};

void survey(const fs::path& folder, const fs::path& output) {
    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.path().extension() == ".fs") files.push_back(entry.path());
    }
    std::ranges::sort(files);
    Survey shaders(output);
    int counted = 0;
    int moved = 0;
    for (const fs::path& file : files) {
        try {
            const auto [frame, input] = shaders.attempt(file.string());
            save_png(frame, (output / (file.stem().string() + ".shader.png")).string());
            ++counted;
            moved += input.empty() ? 0 : 1;
        } catch (const Error& error) {
            fmt::print("{}: {}\n", file.filename().string(), error.what());
        }
    }
    fmt::print("{} of {} shaders load and render; {} of them with one input moved\n", counted, files.size(),
               moved);
}

}  // namespace
}  // namespace gobo::test

int main(int argc, char** argv) try {
    if (argc != 3) gobo::fail("run this through scripts/isf-survey");
    gobo::test::survey(argv[1], argv[2]);
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
