#include <fmt/core.h>

#include "allocations.hpp"
#include "chain_json.hpp"
#include "chains.hpp"
#include "checks.hpp"
#include "controllers.hpp"
#include "fail.hpp"
#include "gl_host.hpp"
#include "preset.hpp"
#include "random_frames.hpp"

namespace gobo::test {
namespace {

using testing::DoubleNear;

const ParamSpec amount{.name = "amount", .min = 0, .max = 10};
const ParamSpec place{.name = "place", .type = ParamType::point};
const ParamSpec tint{.name = "tint", .type = ParamType::color};

Value modulated(const ParamSpec& spec, const std::string& text, double seconds,
                const ControlValues& controls = {}) {
    return Modulator::parse(spec, text)
        .value({.time = from_seconds(seconds), .controls = std::make_shared<ControlValues>(controls)});
}

double amount_at(const std::string& text, double seconds, const ControlValues& controls = {}) {
    return std::get<double>(modulated(amount, text, seconds, controls));
}

TEST(Modulator, EachShapeHasItsValues) {
    const std::vector<std::tuple<const char*, double, double>> cases{{"2..6:ramp:2s", 0, 2},
                                                                     {"2..6:ramp:2s", 0.5, 3},
                                                                     {"2..6:ramp:2s", 9, 6},
                                                                     {"6..2:ramp:500ms", 0.25, 4},
                                                                     {"0..8:ramp:2s:in", 1, 2},
                                                                     {"0..8:ramp:2s:out", 1, 6},
                                                                     {"0..8:ramp:4s:smooth", 1, 1.25},
                                                                     {"2..6:sine:2s", 0, 2},
                                                                     {"2..6:sine:2s", 0.5, 4},
                                                                     {"2..6:sine:2s", 3, 6},
                                                                     {"0..8:triangle:4s", 1, 4},
                                                                     {"0..8:triangle:4s", 3.5, 2},
                                                                     {"0..8:saw:4s", 5, 2},
                                                                     {"0..8:saw:0.1s", 0.3, 0},
                                                                     {"1..3:square:1s", 0.49, 1},
                                                                     {"1..3:square:1s", 0.5, 3},
                                                                     {"0..8:saw:4beats", 0.5, 2},
                                                                     {"0..8:saw:1/2beat", 0.125, 4},
                                                                     {"8@1s,2@2s,2@4s,6@5s", 0, 8},
                                                                     {"8@1s,2@2s,2@4s,6@5s", 1.5, 5},
                                                                     {"8@1s,2@2s,2@4s,6@5s", 4.25, 3},
                                                                     {"8@1s,2@2s,2@4s,6@5s", 50, 6},
                                                                     {"1@0,5@2beats:step", 0.99, 1},
                                                                     {"1@0,5@2beats:step", 1, 5},
                                                                     {" 2 .. 6 : SINE : 2 S ", 1, 6},
                                                                     {"8@1s, 2@2s,", 1.5, 5},
                                                                     {"3..9:bass", 1, 3},
                                                                     {"3..9:cc:7", 1, 3}};
    for (const auto& [text, seconds, expected] : cases)
        EXPECT_NEAR(amount_at(text, seconds), expected, 1e-6) << text << " at " << seconds;
    EXPECT_NEAR(amount_at("0..8:saw:4beats", 1, {.bpm = 60}), 2, 1e-6);
    EXPECT_NEAR(amount_at("0..8:saw:4beats", 1, {.beats = 7}), 6, 1e-6);
    EXPECT_EQ(modulated(place, "0,1@0s,0.5,0@2s,1,1@3s", 1), Value(Point{0.25, 0.5}));
    EXPECT_EQ(modulated(tint, "#ff000000..00f:ramp:2s", 1), Value(Rgba{128, 0, 128, 128}));
}

TEST(Modulator, NoiseIsSmoothCoversTheRangeAndDependsOnTheSeedAlone) {
    std::vector<double> values(2000);
    for (int i = 0; i < 2000; ++i) values[i] = amount_at("2..6:noise:1s", i * 0.05);
    EXPECT_THAT(std::ranges::min(values), DoubleNear(2.2, 0.2));
    EXPECT_THAT(std::ranges::max(values), DoubleNear(5.8, 0.2));
    EXPECT_EQ(std::ranges::adjacent_find(values, [](double a, double b) { return std::abs(a - b) > 0.31; }),
              values.end());
    EXPECT_EQ(amount_at("2..6:noise:1s", 5), values[100]);
    EXPECT_NE(Modulator::parse(amount, "2..6:noise:1s").value({.time = from_seconds(5), .seed = 1}),
              Value(values[100]));
}

TEST(Modulator, AWrongOneIsRefusedWithAnExampleThatWorks) {
    const std::vector<std::pair<const char*, const char*>> cases{{"0..1", "the source is one of ramp"},
                                                                 {"0..1:sin:2s", "there is 'sine'"},
                                                                 {"0..1:sine", "a number and its unit"},
                                                                 {"0..1:sine:2", "a number and its unit"},
                                                                 {"0..1:sine:0s", "a thousandth or more"},
                                                                 {"0..1:saw:1/0beat", "its unit"},
                                                                 {"0..11:saw:1s", "from 0 to 10"},
                                                                 {"..1:saw:1s", "from 0 to 10"},
                                                                 {"0...5:saw:1s", "two dots"},
                                                                 {"0..1:sine:2s:3", "one part too many"},
                                                                 {"0..1:cc", "0 to 127"},
                                                                 {"0..1:note:128", "0 to 127"},
                                                                 {"0..1:osc:fader", "begins with a slash"},
                                                                 {"0..1:osc:/gobo/tap", "Gobo's own"},
                                                                 {"0..1:bass:5ms", "both"},
                                                                 {"0..1:bass:0s:9s", "0s to 2s"},
                                                                 {"1@2s,3@1s", "must rise"},
                                                                 {"1@1s,3@4beats", "mix beats"},
                                                                 {"1@0s,3", "needs @"},
                                                                 {"bass", "FROM..TO"},
                                                                 {"0-1:Bass", "FROM..TO"},
                                                                 {"0@0:00,1@0:02", "its unit"},
                                                                 {"1@0s,3@1s:bounce", "easing is one of"},
                                                                 {"@b", "from 0 to 10"}};
    for (const auto& [text, cause] : cases) {
        const std::string message =
            message_of(error_from([&, wrong = text] { amount.parse_setting(wrong); }));
        EXPECT_THAT(message, testing::HasSubstr(cause)) << text;
        EXPECT_TRUE(modulator_in(amount.parse_setting(message.substr(message.rfind("amount=") + 7))))
            << message;
    }
    EXPECT_REFUSED(make_chain({{"ascii", {{"cell", "8.5..24:bass"}}}}), UsageError, "whole number");
    EXPECT_REFUSED(make_chain({{"ascii", {{"invert", "0..1:square:1s"}}}}), UsageError,
                   "cannot have a modulator");
}

TEST(Modulator, NoTextGivesAValueOutsideTheRange) {
    Dice dice(3);
    const std::array pieces{"0",     "7.5",  "10", "..", "..",     ":", ":",  "@", ",",    "sine",
                            "noise", "ramp", "s",  "1s", "3beats", "/", "cc", "-", "1e308"};
    const std::array seeds{"0..10:noise:1s", "10..0:ramp:3beats:out", "0@0s,10@1s:smooth,0@2s",
                           "0..10:saw:1/3s"};
    int accepted = 0;
    for (int i = 0; i < 3000; ++i) {
        std::string text = seeds.at(i % seeds.size());
        text.replace(dice.between(0, static_cast<int>(text.size())), dice.between(0, 2),
                     pieces.at(dice.between(0, pieces.size() - 1)));
        std::optional<Value> setting;
        if (error_from([&] { setting = amount.parse_setting(text); }) || modulator_in(setting) == nullptr)
            continue;
        ++accepted;
        EXPECT_NO_THROW(
            amount.check(modulator_in(setting)->value({.time = from_seconds(dice.between(-99, 999) / 7.0)})))
            << text;
    }
    EXPECT_GT(accepted, 100);
}

TEST(Modulator, PresetsAndJsonCarryThem) {
    const Params params{{"cell", "32@0s,8@1.5s:smooth"},
                        {"foreground", "ff0000..0000ff:bass"},
                        {"mask_center", "0,0..1,1:noise:2beats"},
                        {"mix", "0..1:osc:/a/b"}};
    const ChainSpec chain = make_chain({{"ascii", params}});
    const std::string plain =
        "version = 2\n# Mine\n[[effect]]\nname = \"ascii\"\n[effect.params]\ncell = 32\n";
    const std::optional<std::string> updated = update_preset(plain, chain, "a.toml");
    ASSERT_TRUE(updated);
    for (const ChainSpec& copy :
         {chain_from_json(chain_to_json(chain)), parse_preset(format_preset(chain, "a.toml"), "a.toml"),
          parse_preset(*updated, "a.toml")})
        EXPECT_EQ(params_of(copy[0]), (std::map<std::string, std::string>(params.begin(), params.end())));
}

TEST(Modulator, AnyParameterThatMovesDrawsWhatItsValueWould) {
    GlHost host;
    Dice dice(4);
    const Frame input = random_scene(dice, {.size = {48, 32}, .layout = Layout::yuv420});
    int tried = 0;
    for (const char* name : {"ascii", "blur", "pixelate"}) {
        const EffectSpec effect(EffectRequest{name, name == std::string("ascii")
                                                        ? Params{{"hysteresis", "off"}, {"autolight", "0"}}
                                                        : Params{}});
        for (std::size_t i = 0; i < effect.values.size(); ++i) {
            const ParamSpec& spec = effect.param(i);
            if (!spec.is_number() || spec.name == "autolight") continue;
            const std::string last =
                fmt::format("{}", spec.type == ParamType::integer ? spec.min + 3 : (spec.min + spec.max) / 2);
            Renderer moving({effect}, {}, host);
            Renderer still({effect}, {}, host);
            set(moving, 0, spec.name, fmt::format("{}..{}:ramp:1s", spec.max, last));
            set(still, 0, spec.name, last);
            moving.start(input, {})();
            const Frame moved = moving.start(input, {.pts = from_seconds(1)})();
            const Frame expected = still.start(input, {.pts = from_seconds(1)})();
            ASSERT_EQ(moved.format, expected.format) << name << " " << spec.name;
            EXPECT_EQ(max_difference(moved, expected), 0) << name << " " << spec.name;
            ++tried;
        }
    }
    EXPECT_GT(tried, 25);
}

TEST(Modulator, AContinuousOneAddsNoAllocation) {
    BasicHost host;
    Dice dice(5);
    const Frame input = random_scene(dice, {.size = {48, 32}});
    const auto count = [&](const char* exposure) {
        Renderer renderer(make_chain({{"ascii", {{"exposure", exposure}}}}), {}, host);
        long before = 0;
        for (int frame = 0; frame < 4; ++frame) {
            before = allocations();
            renderer.start(input, {.pts = Rate().time_of(frame)})();
        }
        return allocations() - before;
    };
    EXPECT_EQ(count("0..1:sine:1s"), count("1"));
}

double fake_seconds = 0;

class Midi : public testing::Test {
protected:
    void send(const std::vector<std::uint8_t>& bytes, double at) {
        fake_seconds = at;
        if (const auto message = MidiMessage::parse(bytes)) controllers.receive(*message);
    }

    ControlValues at(double seconds) {
        fake_seconds = seconds;
        return *controllers.values();
    }

    Controllers controllers{[] { return fake_seconds; }};
};

TEST_F(Midi, AKnobGlidesToItsPlaceOnceAndThenFollowsAtOnce) {
    send({0xb3, 21, 127}, 10);
    EXPECT_NEAR(at(10.125).cc[21], 0.5, 1e-6);
    EXPECT_EQ(amount_at("2..6:cc:21", 0, at(11)), 6);
    send({0xb0, 21, 0}, 11);
    send({0xb0, 21, 200}, 11);
    send({0xb0, 21}, 11);
    EXPECT_EQ(at(11).cc[21], 0);
}

TEST_F(Midi, APadHoldsItsVelocityAndOutlastsAQuickRelease) {
    send({0x90, 36, 127}, 1);
    EXPECT_EQ(at(5).notes[36], 1);
    send({0x90, 36, 0}, 5);
    EXPECT_GT(at(5.03).notes[36], 0.8);
    EXPECT_EQ(at(5.3).notes[36], 0);
}

TEST_F(Midi, EitherPanicMessageReleasesAHeldPad) {
    for (const std::uint8_t panic : {120, 123}) {
        send({0x90, 36, 127}, 1);
        send({0xb0, 21, 0}, 2);
        EXPECT_EQ(at(3).notes[36], 1);
        send({0xb0, panic, 0}, 3);
        EXPECT_EQ(at(3.3).notes[36], 0);
    }
}

TEST_F(Midi, AnUnevenClockGivesItsTempoAndBeatsThatNeverRunBackwards) {
    Dice dice(6);
    send({0xfa}, 3);
    double last = 0;
    for (int pulse = 0; pulse <= 24 * 16; ++pulse) {
        const double time = 3 + pulse * 60.0 / 174 / 24 + dice.between(0, 4) / 1000.0;
        if (pulse > 0) {
            EXPECT_GE(at(time).beats.value(), last);
        }
        last = at(time).beats.value_or(0);
        send({0xf8}, time);
        EXPECT_GE(at(time).beats.value(), last - 1e-9);
        last = at(time).beats.value();
    }
    EXPECT_NEAR(controllers.bpm(), 174, 0.6);
    EXPECT_EQ(last, 16);
    const double stopped = fake_seconds;
    EXPECT_NEAR(at(stopped + 0.15 * 60 / 174).beats.value(), 16.15, 0.01);
    EXPECT_NEAR(at(stopped + 60 / 174.0).beats.value(), 17, 0.01);
    send({0xf2, 16, 0}, 20);
    send({0xf8}, 20);
    EXPECT_EQ(at(20).beats, 4);
}

TEST_F(Midi, TapsSetTheTempoAndTheStartOfTheBar) {
    EXPECT_FALSE(at(0).beats);
    for (const double time : {50.0, 100.0, 100.61, 101.19, 101.8}) {
        fake_seconds = time;
        controllers.tap();
    }
    EXPECT_NEAR(controllers.bpm(), 100, 1e-6);
    EXPECT_NEAR(at(102.4).beats.value(), 4, 1e-6);
    controllers.set_bpm(60);
    EXPECT_NEAR(at(103.4).beats.value(), 5, 1e-6);
    EXPECT_REFUSED(controllers.set_bpm(0), UsageError, "from 20 to 400");
}

}  // namespace
}  // namespace gobo::test
