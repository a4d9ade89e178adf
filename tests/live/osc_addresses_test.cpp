#include <fmt/core.h>

#include "chain_control.hpp"
#include "chains.hpp"
#include "eventually.hpp"
#include "gl_host.hpp"
#include "loopback.hpp"
#include "process.hpp"
#include "random_frames.hpp"

namespace gobo::test {
namespace {

/// Settings under which each of an effect's other parameters shows.
std::vector<Params> settings_for(const std::string& effect, const TempDir& folder) {
    if (effect == "ascii") return {{}, {{"color", "mono"}}};
    if (effect == "edges") return {{}, {{"lines", "on"}}};
    if (effect == "dither") return {{}, {{"palette", "pico-8"}}};
    if (effect == "overlay") return {{{"size", "0.5"}}, {{"source", "@b"}}};
    if (effect == "lut") {
        write_file(folder / "negative.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n");
        return {{{"file", folder / "negative.cube"}}};
    }
    if (effect != "skin") return {{}};
    write_file(folder / "flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n");
    return {{{"lightmap", "64"}, {"input", "none"}},
            {{"lightmap", "64"}, {"input", "none"}, {"orbit", "25"}},
            {{"lightmap", "64"}, {"input", "albedo"}, {"profile", "gaussian"}, {"size", "40"}},
            {{"lightmap", "64"}, {"input", "albedo"}, {"mesh", folder / "flat.obj"}}};
}

/// As oscsend takes them: the types, and then the values.
std::vector<Command> messages_for(const ParamSpec& spec) {
    const auto at = [&](double share) { return fmt::format("{}", std::lerp(spec.min, spec.max, share)); };
    switch (spec.type) {
        case ParamType::integer:
        case ParamType::real: return {{"f", at(0.03)}, {"f", at(0.4)}, {"f", at(0.9)}};
        case ParamType::choice: return {{"i", "0"}, {"i", "1"}, {"s", spec.choices.back()}};
        case ParamType::color: return {{"fff", "1", "0.5", "0"}};
        case ParamType::point: return {{"ff", "0.3", "0.6"}};
        case ParamType::text:
            if (spec.name == "cell") return {{"s", "24x16"}};
            return {{"s", spec.choices.empty() ? " #" : spec.choices.back()}};
        default: return {{"T"}, {"F"}};
    }
}

class Released : public testing::TestWithParam<std::string> {
protected:
    /// The second of two frames that differ a little, so that memory and time both show.
    Frame picture(bool points) {
        renderer->reset_memory();
        const auto pointer = [&](double x) { return points ? std::optional(Pointer{x, 0.3}) : std::nullopt; };
        renderer->start(scene, {.pts = std::chrono::milliseconds(600), .pointer = pointer(0.1)})();
        const auto inputs = std::make_shared<InputFrames>(InputFrames{{"b", square}});
        Frame second = renderer->start(
            lighter, {.pts = std::chrono::milliseconds(700), .pointer = pointer(0.8), .inputs = inputs})();
        // A new speed counts from the last frame's time.
        renderer->start(scene, {})();
        return second;
    }

    bool changes_picture(const Params& settings, const std::string& param,
                         const std::vector<Command>& messages) {
        ChainControl control(std::nullopt, make_chain({{GetParam(), settings}}));
        const std::string port = free_port(SOCK_DGRAM);
        const Warn warn = [](const std::string& line) { ADD_FAILURE() << line; };
        control.listen("127.0.0.1", std::stoi(port), warn);
        if (!renderer) renderer.emplace(control.chain(), RendererOptions{.inputs = {"b"}}, host);
        renderer->load(control.chain());
        const Frame before = picture(param == "pointer");
        EXPECT_EQ(max_difference(picture(param == "pointer"), before), 0) << "it changes by itself";
        return std::ranges::any_of(messages, [&](Command message) {
            message.insert(message.begin(),
                           {"oscsend", "127.0.0.1", port, "/gobo/" + GetParam() + "/" + param});
            output_of(message);
            bool loaded = false;
            EXPECT_TRUE(eventually([&] {
                control.poll(
                    [&](const ChainSpec& chain, double /*fade*/) { renderer->load(chain), loaded = true; },
                    warn, warn);
                return loaded;
            }));
            const Frame after = picture(param == "pointer");
            return after.format != before.format || max_difference(after, before) > 0;
        });
    }

    TempDir folder;
    GlHost host;
    std::optional<Renderer> renderer;
    Dice dice{1};
    Frame scene = random_scene(dice, {.size = {160, 96}});
    Frame square = random_scene(dice, {.size = {64, 64}});
    Frame lighter = painted(scene.format, [this](int x, int y) {
        const Rgba color = color_at(scene, x, y);
        return Rgba{color.r, static_cast<std::uint8_t>(std::min(color.g + 3 + x / 16, 255)), color.b};
    });
};

TEST_P(Released, EveryOscAddressChangesThePicture) {
    const auto expect_change = [&](const std::vector<Params>& all, const ParamSpec& spec) {
        EXPECT_TRUE(std::ranges::any_of(all, [&](const Params& settings) {
            return changes_picture(settings, spec.name, messages_for(spec));
        })) << spec.name;
    };
    for (const ParamSpec& spec : find_effect(GetParam())->params) {
        if (spec.type != gobo::ParamType::file) expect_change(settings_for(GetParam(), folder), spec);
    }
    if (GetParam() == "blur") {
        EXPECT_TRUE(changes_picture({}, "layer.mask", {{"s", "ellipse"}}));
        for (const ParamSpec& spec : layer_params()) {
            if (spec.name != "mask" && spec.name != "pinned")
                expect_change({{{"mask", "ellipse"}}, {{"mask", "bright"}}, {{"mask", "key:00ffff"}}}, spec);
        }
    }
    // By default, adjust leaves the picture as it is.
    expect_change({GetParam() == "adjust" ? Params{{"contrast", "2"}} : settings_for(GetParam(), folder)[0]},
                  {.name = "enabled", .type = gobo::ParamType::boolean});
}

std::vector<std::string> effect_names() {
    std::vector<std::string> names;
    std::ranges::transform(builtin_effects(), std::back_inserter(names), &EffectType::name);
    return names;
}

INSTANTIATE_TEST_SUITE_P(, Released, testing::ValuesIn(effect_names()),
                         [](const auto& effect) { return effect.param; });

}  // namespace
}  // namespace gobo::test
