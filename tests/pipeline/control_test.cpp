#include <filesystem>
#include <fstream>

#include "basic_host.hpp"
#include "chain_control.hpp"
#include "chains.hpp"
#include "checks.hpp"
#include "eventually.hpp"
#include "loopback.hpp"
#include "osc_server.hpp"
#include "preset.hpp"
#include "preset_merge.hpp"
#include "process.hpp"
#include "random_frames.hpp"

namespace gobo::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

class Control : public testing::Test {
protected:
    std::string value(std::size_t index, const std::string& name) const {
        return params_of(renderer.chain().at(index))[name];
    }

    std::string said() {
        const std::scoped_lock lock(mutex);
        return warnings;
    }

    BasicHost host;
    Renderer renderer{make_chain({{"sobel"}, {"ascii"}}), {}, host};
    std::mutex mutex;
    std::string warnings;
    Warn warn = [this](const std::string& line) {
        const std::scoped_lock lock(mutex);
        warnings += line + "\n";
    };
};

class Osc : public Control {
protected:
    bool applies() {
        bool applied = false;
        const auto edit = [&](std::span<const ChainEdit> edits) {
            renderer.apply(edits);
            applied = true;
        };
        server.apply(std::bind_front(&Renderer::chain, &renderer), edit, [&](const std::string& look) {
            renderer.load(load_builtin_preset(look));
            applied = true;
        });
        return applied;
    }

    /// Says whether the chain took it.
    bool send(const Command& message) {
        Command command{"oscsend", "127.0.0.1", std::to_string(server.port())};
        command.insert(command.end(), message.begin(), message.end());
        const OscServer::Counts before = server.counts();
        output_of(command);
        bool changed = false;
        EXPECT_TRUE(
            eventually([&] { return (changed = applies()) || server.counts().dropped > before.dropped; }));
        return changed;
    }

    static std::string packet(const Command& message) {
        Command command{"oscsend", "-"};
        command.insert(command.end(), message.begin(), message.end());
        return output_of(command);
    }

    static std::string bundle(const std::vector<std::string>& parts) {
        std::string bytes = "#bundle\0\0\0\0\0\0\0\0\1"s;
        for (const std::string& part : parts)
            bytes += "\0\0"s + static_cast<char>(part.size() >> 8) + static_cast<char>(part.size()) + part;
        return bytes;
    }

    Controllers controllers;
    OscServer server{"127.0.0.1", 0, controllers, warn, [] {}};
    LoopbackSocket sender{SOCK_DGRAM};
};

TEST_F(Osc, TakesTheColourTypeOfOscItself) {
    sender.send(server.port(), "/gobo/2/foreground\0\0,r\0\0\xff\x80\0\x40"s);
    ASSERT_EVENTUALLY(applies());
    EXPECT_EQ(value(1, "foreground"), "ff800040");
}

TEST_F(Osc, SetsEveryKindOfValueByPositionOrName) {
    const std::vector<std::tuple<Command, std::string, std::string>> cases{
        {{"/gobo/2/cell", "i", "12"}, "cell", "12"},
        {{"/gobo/ascii/cell", "f", "15.6"}, "cell", "16"},
        {{"/gobo/2/cell", "h", "99999999999"}, "cell", "64"},
        {{"/gobo/2/cell", "d", "-inf"}, "cell", "4"},
        {{"/gobo/2/contrast", "f", "1.1"}, "contrast", "1.1"},
        {{"/gobo/2/invert", "T"}, "invert", "true"},
        {{"/gobo/2/invert", "f", "0"}, "invert", "false"},
        {{"/gobo/2/color", "s", "mono"}, "color", "mono"},
        {{"/gobo/2/ramp", "s", " .oO"}, "ramp", " .oO"},
        {{"/gobo/2/foreground", "fff", "1", "0.5", "-1"}, "foreground", "ff8000"},
        {{"/gobo/2/foreground", "iiii", "1", "2", "3", "400"}, "foreground", "010203"}};
    for (const auto& [message, name, expected] : cases) {
        EXPECT_TRUE(send(message)) << said();
        EXPECT_EQ(value(1, name), expected);
    }
    EXPECT_TRUE(send({"/gobo/sobel/enabled", "i", "0"}));
    EXPECT_FALSE(renderer.chain()[0].enabled);
    EXPECT_EQ(server.counts().dropped, 0);
}

TEST_F(Osc, RefusesWithTheCauseAndChangesNothing) {
    const std::vector<std::pair<Command, std::string>> cases{
        {{"/gobo/2/font", "s", "mono.ttf"}, "cannot set a parameter that names a file"},
        {{"/gobo/0/cell", "i", "8"}, "from 1 to 2"},
        {{"/gobo/asci/cell", "i", "8"}, "did you mean 'ascii'"},
        {{"/gobo/2/cel", "i", "8"}, "did you mean 'cell'"},
        {{"/gobo/2/cell", "f", "nan"}, "not a number"},
        {{"/gobo/2/cell"}, "no number or string"},
        {{"/gobo/2/ramp", "s", "a\tb"}, "/gobo/2/ramp"},
        {{"/cell", "i", "8"}, "an address is"}};
    for (const auto& [message, cause] : cases) {
        EXPECT_FALSE(send(message));
        EXPECT_THAT(said(), HasSubstr(cause));
    }
    EXPECT_THAT(params_of(renderer.chain()[1]), testing::IsEmpty());
}

TEST_F(Osc, WildcardsReachWhateverCanTakeTheValue) {
    EXPECT_TRUE(send({"/gobo/*/autolight", "f", "0.5"}));
    EXPECT_EQ(value(0, "autolight") + " " + value(1, "autolight"), "0.5 0.5");
    EXPECT_TRUE(send({"/gobo/*/cell", "i", "12"}));
    EXPECT_TRUE(send({"/g?bo/[2-9]/{fill,boost}", "f", "0.25"}));
    EXPECT_TRUE(send({"/gobo/[!a]*l/ga*", "i", "2"}));
    EXPECT_THAT(params_of(renderer.chain()[0]),
                testing::ElementsAre(testing::Key("autolight"), testing::Pair("gain", "2")));
    EXPECT_THAT(params_of(renderer.chain()[1]),
                testing::ElementsAre(testing::Key("autolight"), testing::Key("boost"), testing::Key("cell"),
                                     testing::Key("fill")));
    for (const char* address : {"/*", "/gobo/*", "/gobo/x*/cell", "/gobo/2/z*", "/gobo/[2/cell",
                                "/gobo/{2/cell", "/gobo/2/*?*?*?*?*?"})
        EXPECT_FALSE(send({address, "i", "20"})) << address;
    EXPECT_EQ(value(1, "cell"), "12");
}

TEST_F(Osc, SetsModulatorsTheirFadersAndTheTempo) {
    EXPECT_TRUE(send({"/gobo/ascii/fill", "s", "0..1:osc:/1/fader3"}));
    sender.send(server.port(),
                bundle({packet({"/1/fader3", "f", "0.25"}), packet({"/gobo/bpm", "i", "128"})}));
    ASSERT_EVENTUALLY(server.counts().received == 3);
    EXPECT_EQ(controllers.values()->osc.at("/1/fader3"), 0.25);
    EXPECT_EQ(controllers.bpm(), 128);
    sender.send(server.port(), packet({"/1/fader?", "i", "7"}));
    ASSERT_EVENTUALLY(!applies() && controllers.values()->osc.at("/1/fader3") == 1);
    EXPECT_EQ(server.counts().dropped, 0);
    sender.send(server.port(), packet({"/gobo/tap"}));
    ASSERT_EVENTUALLY(controllers.values()->beats.has_value());
}

TEST_F(Osc, ALookIsANameOrANumberAndNeverAFile) {
    const TempDir folder;
    write_file(folder / "bare.toml", "version = 2\neffect = []\n");
    EXPECT_FALSE(send({"/gobo/preset", "s", folder / "bare.toml"}));
    EXPECT_FALSE(send({"/gobo/preset", "i", "99"}));
    EXPECT_EQ(renderer.chain().size(), 2U);
    EXPECT_TRUE(send({"/gobo/preset", "f", "5"}));
    EXPECT_TRUE(has_same_settings(renderer.chain(), load_preset("sketch")));
    sender.send(server.port(),
                bundle({packet({"/gobo/preset", "s", "Matrix"}), packet({"/gobo/ascii/cell", "i", "30"})}));
    ASSERT_EVENTUALLY(applies());
    EXPECT_EQ(value(0, "cell"), "30");
}

TEST_F(Control, ALookKeepsThePinnedLayersAndKey0BringsTheRunsOwnChainBack) {
    const ChainSpec own = make_chain({{"blur", {{"pinned", "on"}}}, {"sobel"}});
    ChainControl control(std::nullopt, own);
    control.fade = 0.5;
    std::vector<double> fades;
    const auto names = [&] {
        control.poll([&](const ChainSpec&, double fade) { fades.push_back(fade); }, warn, warn);
        return control.chain().front().name + " " + control.chain().back().name;
    };
    control.receive_midi(std::vector<std::uint8_t>{0xc0, 0});
    EXPECT_EQ(names(), "blur ascii");
    control.press('5', Clock::now());
    EXPECT_EQ(names(), "blur edges");
    control.receive_midi(std::vector<std::uint8_t>{0xc0, 100});
    EXPECT_EQ(names(), "blur edges");
    EXPECT_THAT(said(), HasSubstr("go from 1 to"));
    control.press('0', Clock::now());
    EXPECT_EQ(names(), "blur sobel");
    EXPECT_THAT(fades, testing::ElementsAre(0.5, 0.5, 0.5));
}

TEST_F(Osc, ABundleIsAppliedAtOnce) {
    sender.send(server.port(),
                bundle({packet({"/gobo/2/cell", "i", "10"}),
                        bundle({packet({"/gobo/2/cell", "i", "20"}), packet({"/gobo/1/enabled", "F"})})}));
    ASSERT_EVENTUALLY(applies());
    EXPECT_EQ(value(1, "cell"), "20");
    EXPECT_FALSE(renderer.chain()[0].enabled);
}

TEST_F(Osc, AnyDamageToAPacketIsSurvived) {
    const std::string whole =
        bundle({packet({"/gobo/2/cell", "i", "10"}), bundle({packet({"/gobo/2/ramp", "sf", "ab", "1"})})});
    const auto parse = [](const std::string& text) {
        std::vector<std::uint8_t> bytes(text.begin(), text.end());
        return parse_osc(bytes);
    };
    ASSERT_EQ(parse(whole).value().size(), 2);
    for (std::size_t length = 0; length < whole.size(); ++length) {
        // A bundle may end after its header or after any element.
        EXPECT_EQ(parse(whole.substr(0, length)).has_value(), length == 16 || length == 44) << length;
    }
    Dice dice(1);
    for (int round = 0; round < 20'000; ++round) {
        std::string damaged = whole;
        for (int i = dice.between(1, 3); i > 0; --i)
            damaged[dice.between(0, static_cast<int>(whole.size()) - 1)] =
                static_cast<char>(dice.between(0, 255));
        if (const auto messages = parse(damaged)) {
            EXPECT_LE(messages->size(), 2);
        }
    }
}

TEST_F(Osc, AFloodIsDroppedAndCountedAndThenItListensAgain) {
    constexpr int flood = 30'000;
    const std::string good = packet({"/gobo/2/cell", "i", "10"});
    for (int i = 0; i < flood; ++i) sender.send(server.port(), i % 2 == 0 ? good : "junk");
    ASSERT_EVENTUALLY(server.counts().received + server.counts().dropped == flood);
    EXPECT_GT(server.counts().dropped, flood / 2);
    EXPECT_EQ(said(), "OSC: a malformed packet was dropped\n");
    ASSERT_EVENTUALLY(applies());
    EXPECT_TRUE(send({"/gobo/2/cell", "i", "20"}));
    EXPECT_EQ(value(1, "cell"), "20");
}

TEST_F(Osc, APortInUseIsRefused) {
    EXPECT_REFUSED(OscServer("127.0.0.1", sender.port(), controllers, warn, [] {}), Error,
                   std::to_string(sender.port()));
}

TEST_F(Control, ASavedPresetIsAppliedAndABrokenOneIsNot) {
    const TempDir folder;
    const std::string path = folder / "look.toml";
    const std::string top = "version = 1\n[[effect]]\n";
    write_file(path, top + "name = 'sobel'");
    ChainControl control(path, make_chain({{"ascii"}}));
    const auto applies = [&] {
        bool applied = false;
        control.poll([&](const ChainSpec& chain, double /*fade*/) { renderer.load(chain); }, warn,
                     [&](const std::string&) { applied = true; });
        return applied;
    };
    const auto complains = [&](const std::string& cause) {
        return eventually([&] {
            EXPECT_FALSE(applies());
            return said().find(cause) != std::string::npos;
        });
    };

    write_file(path, top + "name = 'ascii'\n[effect.params]\ncell = 5");
    ASSERT_EVENTUALLY(applies());
    EXPECT_EQ(value(0, "cell"), "5");

    write_file(path, top + "name = 'ascii'\n[effect.params]\ncell = = 6");
    EXPECT_TRUE(complains("look.toml:5: "));
    write_file(path, top + "name = 'ascii'\n[effect.params]\nfont = 'missing.ttf'");
    EXPECT_TRUE(complains("look.toml:2: "));
    write_file(path, "");
    EXPECT_TRUE(complains("no version"));
    EXPECT_EQ(value(0, "cell"), "5");

    // Many editors save by renaming.
    write_file(folder / "new", top + "name = 'edges'\n[[effect]]\nname = 'sobel'");
    std::filesystem::rename(folder / "new", path);
    ASSERT_EVENTUALLY(applies());
    using testing::Field;
    EXPECT_THAT(renderer.chain(),
                testing::ElementsAre(Field(&EffectSpec::name, "edges"), Field(&EffectSpec::name, "sobel"),
                                     Field(&EffectSpec::name, "ascii")));
}

/// A preset's file on air, with OSC.
class SavedPreset : public Control {
protected:
    void begin(const std::string& text) {
        write_file(path, text);
        control.emplace(path, ChainSpec());
        control->listen("127.0.0.1", std::stoi(port), warn);
        renderer.load(control->chain());
    }

    /// Says whether a save was applied.
    bool poll() {
        bool applied = false;
        control->poll([&](const ChainSpec& chain, double /*fade*/) { renderer.load(chain), ++loads; }, warn,
                      [&](const std::string&) { applied = true; });
        return applied;
    }

    bool saves(const std::string& text) {
        write_file(path, text);
        return eventually([&] { return poll(); });
    }

    bool sends(const std::string& address, const std::string& number) {
        const int before = loads;
        output_of({"oscsend", "127.0.0.1", port, address, "i", number});
        return eventually([&] { return poll(), loads > before; });
    }

    TempDir folder;
    const std::string path = folder / "look.toml";
    const std::string port = free_port(SOCK_DGRAM);
    const std::string sobel = "version = 1\n[[effect]]\nname = 'sobel'\n";
    const std::string ascii = "[[effect]]\nname = 'ascii'\n";
    std::optional<ChainControl> control;
    int loads = 0;
};

TEST_F(SavedPreset, IsNotAppliedUntilItsWriterHasClosedIt) {
    begin(sobel + ascii);
    std::ofstream writer(path);
    writer << sobel << std::flush;
    // Another program's closing it says nothing of this one.
    std::ofstream(path, std::ios::app).close();
    for (int look = 0; look < 5; ++look) {
        std::this_thread::sleep_for(watch_interval);
        ASSERT_FALSE(poll());
    }
    writer << ascii << "params.cell = 32\n";
    writer.close();
    ASSERT_EVENTUALLY(poll());
    EXPECT_EQ(value(1, "cell"), "32");
    EXPECT_EQ(said(), "");
}

TEST_F(SavedPreset, IsRefusedIfEveryEffectWouldBeOff) {
    begin(sobel + ascii);
    ASSERT_TRUE(sends("/gobo/1/enabled", "0"));
    for (const std::string& text : {sobel + "enabled = false", sobel + ascii + "enabled = false"}) {
        write_file(path, text);
        ASSERT_EVENTUALLY(!poll() && said().find("effect = []") != std::string::npos);
        EXPECT_TRUE(renderer.chain().at(1).enabled);
        warnings.clear();
        ASSERT_TRUE(saves(sobel + ascii));
    }
    ASSERT_TRUE(saves("version = 1\neffect = []"));
    EXPECT_TRUE(renderer.chain().empty());
}

TEST_F(SavedPreset, ChangesOnlyWhatDiffersFromTheLastSave) {
    begin(sobel + ascii + "enabled = false\nparams = { cell = 6, votes = 3 }\n" + ascii);
    ASSERT_TRUE(sends("/gobo/2/enabled", "1") && sends("/gobo/2/cell", "40") && sends("/gobo/2/votes", "9") &&
                sends("/gobo/3/cell", "12"));
    ASSERT_TRUE(saves("# A comment\n" + read_file(path)));
    EXPECT_EQ(loads, 4);

    ASSERT_TRUE(
        saves("version = 1\n" + ascii + ascii + "enabled = false\nparams = { cell = 6, votes = 4 }\n"));
    EXPECT_EQ(value(0, "cell"), "12");
    EXPECT_TRUE(renderer.chain().at(1).enabled);
    EXPECT_EQ(value(1, "cell"), "40");
    EXPECT_EQ(value(1, "votes"), "4");
}

TEST(MergePreset, AShaderKeepsItsValuesHoweverItsPathIsSpelt) {
    const TempDir folder;
    write_file(folder / "px.fs", R"(/*{"INPUTS": [{"NAME": "block", "TYPE": "float"}]}*/ void main() {})");
    const ChainSpec merged =
        merge_preset(make_chain({{folder / "px.fs"}}), make_chain({{folder / "px.fs", {{"block", "60"}}}}),
                     make_chain({{folder / "./px.fs"}}));
    EXPECT_EQ(merged.at(0).value("block"), Value(60.0));
}

TEST_F(SavedPreset, IsWrittenBackWithItsCommentsButNeverOverRefusedEdits) {
    const std::string top = "# Mine\nversion = 2\n" + ascii + "[effect.params]\ncell = ";
    begin(top + "6 # small\n");
    ASSERT_TRUE(sends("/gobo/1/cell", "40"));
    write_file(path, top + "oops");
    EXPECT_REFUSED(control->save(path, true), Error, "look-2.toml");
    EXPECT_EQ(read_file(path), top + "oops");
    write_file(path, top + "6 # small\n");
    control->save(path, true);
    for (const std::string& file : {path, folder / "look-2.toml"})
        EXPECT_EQ(read_file(file), top + "40 # small\n");
}

}  // namespace
}  // namespace gobo::test
