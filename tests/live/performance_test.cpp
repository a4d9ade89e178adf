// Microphones and MIDI, through a real PipeWire.

#include "loopback.hpp"
#include "midi_keyboard.hpp"
#include "pipewire_rig.hpp"
#include "studio_rig.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;

class Performance : public Pipewire {
protected:
    void SetUp() override {
        Pipewire::SetUp();
        set_variable("PULSE_SERVER", ("unix:" + home / "pulse/native").c_str());
        // PipeWire's JACK library does not free what it allocates for a port.
        write_file(folder / "leaks", "leak:libjack.so\n");
        set_variable("LSAN_OPTIONS", ("print_suppressions=0:suppressions=" + folder / "leaks").c_str());
        pulse = launch("pipewire-pulse");
        ASSERT_EVENTUALLY(run({"pactl", "info"}).status == 0);
        write_file(folder / "Meter.fs", R"(/*{"INPUTS": [{"NAME": "value", "TYPE": "float", "MAX": 1}]}*/
            void main() { gl_FragColor = vec4(vec3(value), 1.0); })");
        tool("ffmpeg -v error -f lavfi -i sine=d=120 tone.wav");
        tool("pactl load-module module-null-sink sink_name=speakers");
        tool("pactl set-default-sink speakers");
    }

    /// A microphone that hears what is played to NAME_room. Gives the number of its module.
    std::string plug_in(const std::string& name) {
        if (!lists("Node", name + "_room"))
            tool("pactl load-module module-null-sink sink_name=" + name + "_room");
        const std::string module =
            tool("pactl load-module module-remap-source master=" + name +
                 "_room.monitor source_name=" + name + " source_properties=device.description=" + name);
        EXPECT_TRUE(eventually(
            [&] { return tool("pactl list short sources").find("\t" + name + "\t") != std::string::npos; }));
        return module.substr(0, module.find('\n'));
    }

    Running play(const std::string& sink) {
        return launch("paplay --latency-msec=50 -d " + sink + " tone.wav");
    }
    bool shows(std::uint8_t level) {
        return eventually([&] { return tapped().shows(0.5, 0.5, {level, level, level}); });
    }

    Running pulse;
};

TEST_F(Performance, AMicrophoneMovesThePictureIsRecordedAndIsFoundAgainWithNoOtherInItsPlace) {
    const std::string module = plug_in("Podium");
    plug_in("Backstage");
    const Running backstage = play("Backstage_room");
    EXPECT_THAT(ok("devices"), testing::AllOf(HasSubstr("  Podium"), testing::Not(HasSubstr("Monitor of"))));
    EXPECT_THAT(gobo("run --audio mic:nobody -o null").err, HasSubstr("'Podium'"));

    const Running live = start(
        "run --size 32x32 --audio mic:podium -e ./Meter.fs value=0..1:level -o tap.y4m -o out.mkv --stats -");
    ASSERT_TRUE(shows(0)) << live->errors();
    const Running voice = play("Podium_room");
    ASSERT_TRUE(shows(255));
    tool("pactl unload-module " + module);
    ASSERT_EVENTUALLY(has_said(live, "silence until it is back"));
    ASSERT_TRUE(shows(0));
    plug_in("Podium");
    ASSERT_TRUE(shows(255));
    EXPECT_TRUE(has_said(live, "is back"));
    ASSERT_TRUE(tap_goes_on());
    const int frames = stats_of(live).at("frames_out");

    const std::string sound =
        tool("ffmpeg -v error -i out.mkv -af aresample=8000:async=1:first_pts=0 -ac 1 -f s8 -");
    EXPECT_NEAR(static_cast<double>(sound.size()) / 8000, frames / 30.0, 0.5);
    EXPECT_GT(std::ranges::max(sound), 8);
    EXPECT_NE(sound.find(std::string(800, 0), sound.find_first_of("\x08\x09\x0a")), std::string::npos);
}

TEST_F(Performance, AMicrophoneThatIsBackBeforeItIsMissedIsHeardAgain) {
    const std::string module = plug_in("Podium");
    const Running live =
        start("run --size 32x32 --audio mic:podium -e ./Meter.fs value=0..1:level -o tap.y4m");
    ASSERT_TRUE(shows(0)) << live->errors();
    live->signal(SIGSTOP);
    tool("pactl unload-module " + module);
    plug_in("Podium");
    const Running voice = play("Podium_room");
    live->signal(SIGCONT);
    EXPECT_TRUE(shows(255)) << live->errors();
}

TEST_F(Performance, SystemHearsTheOutputAndFollowsItAndNothingListensUnasked) {
    const Running unasked = start("run --size 32x32 -e ./Meter.fs value=0..1:level --osc " +
                                  free_port(SOCK_DGRAM) + " -o tap.y4m --duration 99");
    ASSERT_TRUE(shows(0));
    EXPECT_EQ(tool("pactl list short source-outputs"), "");
    unasked->stop();
    std::filesystem::remove(folder / "tap.y4m");
    EXPECT_THAT(gobo("run --audio mic -o null").err, HasSubstr("there is no microphone"));

    const Running music = play("speakers");
    const Running live = start("run --size 32x32 --audio system -e ./Meter.fs value=0..1:mid -o tap.y4m");
    ASSERT_TRUE(shows(255)) << live->errors();
    tool("pactl load-module module-null-sink sink_name=headphones");
    music->stop();
    ASSERT_TRUE(shows(0));
    tool("pactl set-default-sink headphones");
    const Running more = play("headphones");
    EXPECT_TRUE(shows(255));
}

TEST_F(Performance, AControllerComesGoesMovesAParameterAndChangesTheLook) {
    Command words = command(
        "run --size 32x32 --midi=keys --fade 0.1 --duration 200 -e ./Meter.fs value=0..1:cc:21 -o tap.y4m "
        "--save-preset end.toml");
    words.insert(words.begin(), "pw-jack");
    const Running live = std::make_unique<Process>(words, here);
    ASSERT_EVENTUALLY(has_said(live, "no MIDI port 'keys' yet")) << live->errors();
    const auto sets = [&](const MidiKeyboard& keyboard, const char* message, std::uint8_t level) {
        return eventually(
            [&] { return keyboard.play(message) && tapped().shows(0.5, 0.5, {level, level, level}); });
    };
    {
        const MidiKeyboard keys(GOBO_MIDI_KEYBOARD, "Keys");
        ASSERT_TRUE(sets(keys, "b0 15 7f", 255)) << live->errors();
    }
    ASSERT_EVENTUALLY(has_said(live, "has gone"));
    {
        const MidiKeyboard keys(GOBO_MIDI_KEYBOARD, "Keys");
        ASSERT_TRUE(sets(keys, "b0 15 10", 32)) << live->errors();
        // It comes back under the same name, with no listing between.
        live->signal(SIGSTOP);
    }
    const MidiKeyboard keys(GOBO_MIDI_KEYBOARD, "Keys");
    ASSERT_EVENTUALLY(output_of({"pw-jack", GOBO_PROGRAM, "devices"}).find("Keys:out") != std::string::npos);
    live->signal(SIGCONT);
    ASSERT_TRUE(sets(keys, "b5 15 40", 128)) << live->errors();
    // The first preset, on a black picture.
    ASSERT_TRUE(sets(keys, "c0 00", 0));
    EXPECT_EQ(live->stop().status, 0);
    EXPECT_THAT(read_file(folder / "end.toml"), HasSubstr("ascii"));
}

TEST_F(Performance, APadThatIsHeldAsItsControllerGoesIsReleased) {
    Command words =
        command("run --size 32x32 --midi --duration 200 -e ./Meter.fs value=0..1:note:36 -o tap.y4m");
    words.insert(words.begin(), "pw-jack");
    const Running live = std::make_unique<Process>(words, here);
    {
        const MidiKeyboard pads(GOBO_MIDI_KEYBOARD, "Pads");
        ASSERT_EVENTUALLY(pads.play("90 24 7f") && tapped().shows(0.5, 0.5, {255, 255, 255}))
            << live->errors();
    }
    ASSERT_EVENTUALLY(tapped().shows(0.5, 0.5, {0, 0, 0})) << live->errors();
    EXPECT_EQ(live->stop().status, 0);
}

TEST_F(Performance, TheStudioListensOnlyWhileAskedAndDoesNotRememberTo) {
    plug_in("Podium");
    const Running voice = play("Podium_room");
    const auto listeners = [&] {
        return tool("pactl list source-outputs").find("\"Gobo\"") != std::string::npos;
    };
    {
        StudioRig studio(folder, {.input = folder / "f.ppm",
                                  .effects = {{folder / "Meter.fs", {{"value", "0..1:level"}}}}});
        ASSERT_TRUE(studio.shows(black) && studio.until([&] { return studio.microphones().size() == 1; }));
        EXPECT_FALSE(listeners());
        studio.audio.open(parse_audio("mic"));
        ASSERT_TRUE(studio.shows({255, 255, 255}, 12)) << studio.said();
        EXPECT_TRUE(studio.audio.is_listening() && listeners());
        EXPECT_THAT(studio.command(), HasSubstr("value=0..1:level --audio mic"));
        studio.audio.open(std::nullopt);
        ASSERT_TRUE(studio.shows(black) && studio.until([&] { return !listeners(); }));
        studio.audio.open(parse_audio("mic"));
        ASSERT_TRUE(studio.until([&] { return studio.audio.is_listening(); }));
    }
    StudioRig studio(folder);
    ASSERT_TRUE(studio.settles());
    EXPECT_FALSE(studio.audio.chosen() || listeners());
}

}  // namespace
}  // namespace gobo::test
