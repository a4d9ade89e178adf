// What ParamSpec::is_continuous() promises, of every built-in effect.

#include "allocations.hpp"
#include "chains.hpp"
#include "checks.hpp"
#include "gl_host.hpp"
#include "random_frames.hpp"

namespace gobo::test {
namespace {

Value some_value(const ParamSpec& spec, Dice& dice) {
    const auto share = [&] { return dice.between(0, 1000) / 1000.0; };
    if (spec.type == ParamType::color) return dice.color();
    if (spec.type == ParamType::point) return Point{share(), share()};
    if (spec.type == ParamType::event) return true;
    return std::lerp(spec.min, spec.max, share());
}

std::vector<ChainSpec> chains_to_try() {
    std::vector<ChainSpec> chains;
    for (const EffectType& type : builtin_effects())
        chains.push_back(
            make_chain({{type.name, type.name == "skin" ? Params{{"lightmap", "64"}} : Params{}}}));
    // Text that is too long for a string to hold in itself.
    chains.push_back(make_chain({{"ascii", {{"ramp", " .,:;-=+*oO#%@WM"}, {"color", "mono"}}}}));
    chains.push_back(
        make_chain({{"dither", {{"kernel", "blue-noise"}, {"palette", "000000,ff0000,00ff00,ffffff"}}}}));
    chains.push_back(make_chain({{"dither", {{"kernel", "jarvis-judice-ninke"}, {"color", "source"}}}}));
    return chains;
}

TEST(Continuous, SettingOneAllocatesNothingAndAddsNothingToAKernelsNextFrame) {
    GlHost host;
    Dice dice(1);
    const Frame input = random_scene(dice, {.size = {48, 32}});
    int tried = 0;
    for (const ChainSpec& chain : chains_to_try()) {
        Renderer renderer(chain, {}, host);
        const EffectType& type = *chain[0].type;
        const auto allocations_in_frame = [&] {
            const long before = allocations();
            renderer.start(input, {})();
            return allocations() - before;
        };
        renderer.apply(edit::Enable{chain[0].id, true});
        allocations_in_frame();
        for (std::size_t param = 0; param < type.params.size(); ++param) {
            if (!type.params[param].is_continuous()) continue;
            SCOPED_TRACE(type.name + " " + type.params[param].name);
            ++tried;
            // A colour's first change may give the frame alpha.
            renderer.apply(edit::Set{chain[0].id, param, some_value(type.params[param], dice)});
            allocations_in_frame();
            const ChainEdit change = edit::Set{chain[0].id, param, some_value(type.params[param], dice)};
            const long before = allocations();
            renderer.apply(change);
            const long in_change = allocations() - before;
            EXPECT_EQ(in_change, 0);
            // A still overlay is drawn only after a change.
            if (!type.make_cpu || type.lies_over_input) continue;
            const long changed = allocations_in_frame();
            EXPECT_LE(changed, allocations_in_frame());
        }
    }
    EXPECT_GT(tried, 60);
    const long before = allocations();
    make_chain({{"ascii"}});
    EXPECT_GT(allocations(), before) << "the counter must count";
}

TEST(Continuous, AnAdjustedEffectDrawsWhatANewOneWould) {
    GlHost host;
    Dice dice(2);
    const Frame input = random_scene(dice, {.size = {48, 32}, .layout = Layout::yuv420});
    for (ChainSpec chain : chains_to_try()) {
        const EffectType& type = *chain[0].type;
        if (type.name == "ascii") apply_edit(chain, parse_edit(chain[0], "hysteresis", "off"));
        if (type.name == "dither") apply_edit(chain, parse_edit(chain[0], "stable", "off"));
        for (const Backend backend : {Backend::cpu, Backend::gl}) {
            if (backend == Backend::gl && !(type.make_cpu && type.make_gl)) continue;
            Renderer renderer(chain, {.backend = backend}, host);
            for (int round = 0; round < 2; ++round) {
                renderer.start(input, {})();
                for (std::size_t param = 0; param < type.params.size(); ++param) {
                    if (type.params[param].is_continuous())
                        renderer.apply(edit::Set{chain[0].id, param, some_value(type.params[param], dice)});
                }
            }
            const Frame fresh = Renderer(renderer.chain(), {.backend = backend}, host).start(input, {})();
            const Frame adjusted = renderer.start(input, {})();
            ASSERT_EQ(adjusted.format, fresh.format) << type.name;
            EXPECT_EQ(max_difference(adjusted, fresh), 0) << type.name;
        }
    }
}

TEST(Continuous, NudgingDithersStrengthLeavesTheDotsOfAStillPicture) {
    BasicHost host;
    constexpr Size size{160, 90};
    const Frame input = painted({.size = size}, [](int x, int y) {
        return Rgba{static_cast<std::uint8_t>(40 + x), static_cast<std::uint8_t>(60 + y), 120};
    });
    for (const char* palette : {"", "pico-8"}) {
        Renderer renderer(make_chain({{"dither", {{"palette", palette}}}}), {}, host);
        Frame last = renderer.start(input, {})();
        for (int frame = 1; frame <= 30; ++frame) {
            set(renderer, 0, "strength", std::to_string(1 - 0.0001 * frame));
            const Frame next = renderer.start(input, {})();
            int flipped = 0;
            for (int y = 0; y < size.height; ++y) {
                for (int x = 0; x < size.width; ++x)
                    flipped += color_at(next, x, y) != color_at(last, x, y) ? 1 : 0;
            }
            ASSERT_LT(flipped, size.width * size.height / 100) << palette << " " << frame;
            last = next;
        }
    }
}

TEST(Continuous, AStillPictureFollowsDithersStrengthInAJumpOrASweep) {
    BasicHost host;
    const Frame input = painted({.size = {160, 90}}, [](int x, int /*y*/) {
        return Rgba{static_cast<std::uint8_t>(40 + x), 80, 80};
    });
    const auto tone = [](const Frame& frame) {
        int sum = 0;
        for (int i = 0; i < 40 * 90; ++i) sum += color_at(frame, 40 + i % 40, i / 40).r;
        return sum / (40 * 90);
    };
    const auto fresh = [&](const char* strength) {
        return Renderer(make_chain({{"dither", {{"strength", strength}}}}), {}, host).start(input, {})();
    };
    ASSERT_GT(tone(fresh("1")), tone(fresh("0.2")) + 20);
    Renderer renderer(make_chain({{"dither"}}), {}, host);
    renderer.start(input, {})();
    set(renderer, 0, "strength", "0.2");
    EXPECT_EQ(max_difference(renderer.start(input, {})(), fresh("0.2")), 0);
    for (int step = 1; step <= 200; ++step) {
        set(renderer, 0, "strength", std::to_string(0.2 + 0.004 * step));
        renderer.start(input, {})();
    }
    EXPECT_NEAR(tone(renderer.start(input, {})()), tone(fresh("1")), 6);
}

}  // namespace
}  // namespace gobo::test
