#include "chains.hpp"
#include "on_air.hpp"
#include "studio_rig.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;

class StudioMidi : public OnAir {
protected:
    void open() {
        rig.emplace(folder, studio::Launch{.effects = {{"blur"}, {"ascii", {{"fill", "0.8"}}}},
                                           .size = Size{64, 36}});
    }

    void play(const std::vector<std::uint8_t>& bytes) {
        rig->receive_midi(bytes);
        rig->update();
    }

    void bind(const char* param, const std::vector<std::uint8_t>& bytes) {
        const EffectSpec& ascii = rig->chain.spec().back();
        rig->bindings.learning =
            studio::MidiTarget::of_param(rig->chain.spec(), ascii, find_param(*ascii.type, param));
        play(bytes);
        rig->bindings.learning.reset();
    }

    template <class Type>
    Type value(const char* param) {
        return std::get<Type>(rig->chain.spec().back().value(param));
    }

    std::optional<StudioRig> rig;
};

TEST_F(StudioMidi, AKnobTakesOverWithoutAJumpAndReachesBothEnds) {
    open();
    bind("fill", {0xb0, 21, 10});
    EXPECT_EQ(value<double>("fill"), 0.8);
    for (std::uint8_t position = 11; position <= 127; ++position) {
        const auto before = value<double>("fill");
        play({0xb0, 21, position});
        ASSERT_NEAR(value<double>("fill") - before, 0.2 / 117, 0.0002);
    }
    EXPECT_EQ(value<double>("fill"), 1);
    play({0xb0, 21, 64});
    EXPECT_NEAR(value<double>("fill"), 64 / 127.0, 0.001);
    play({0xb0, 21, 0});
    EXPECT_EQ(value<double>("fill"), 0);

    // Steps that are each too small to change a whole number still add up.
    bind("cell", {0xb0, 22, 0});
    for (std::uint8_t position = 1; position <= 64; ++position) play({0xb0, 22, position});
    EXPECT_EQ(value<int>("cell"), 36);
}

TEST_F(StudioMidi, BindingsAreRememberedAndFollowTheEffectIntoOtherLooks) {
    open();
    bind("cell", {0xb0, 21, 64});
    bind("invert", {0x90, 40, 100});
    rig->bindings.learning = {.index = 1};
    play({0x99, 36, 100});
    EXPECT_EQ(rig->active_key(), std::nullopt);
    rig->controllers->set_bpm(128);
    rig->fade = 0.5;

    open();
    EXPECT_FALSE(rig->midi_name());
    EXPECT_EQ(rig->controllers->bpm(), 128);
    EXPECT_EQ(rig->fade, 0.5);
    play({0x99, 36, 100});
    EXPECT_EQ(rig->active_key(), 1U);
    const int cell = value<int>("cell");
    play({0xb0, 21, 100});
    EXPECT_EQ(value<int>("cell"), cell);
    play({0xb0, 21, 127});
    EXPECT_EQ(value<int>("cell"), 64);
    play({0x90, 40, 100});
    play({0x80, 40, 0});
    EXPECT_TRUE(value<bool>("invert"));
    play({0xc0, 2});
    play({0xc0, 99});
    EXPECT_EQ(rig->active_key(), 2U);
    EXPECT_TRUE(rig->settles());
    EXPECT_EQ(rig->said(), "");
}

TEST_F(StudioMidi, TheCommandAndTheExportHaveTheModulatorsTheSoundAndTheTempo) {
    tool("ffmpeg -v error -f lavfi -i sine=d=1 song.flac");
    open();
    rig->open(folder / "song.flac");
    rig->controllers->set_bpm(128);
    rig->chain.apply(parse_edit(rig->chain.spec()[0], "radius", "0..9:saw:1beat"));
    rig->chain.apply(parse_edit(rig->chain.spec()[1], "fill", "0..1:mid"));
    ASSERT_TRUE(rig->settles() && rig->until([&] { return rig->status().modulation.audio != nullptr; }));
    rig->start_export(folder / "export.mkv");
    ASSERT_TRUE(rig->says("Exported")) << rig->said();
    const std::string line = rig->command();
    EXPECT_THAT(line, HasSubstr("--bpm 128"));
    output_of({"sh", "-c", GOBO_PROGRAM + line.substr(line.find(' ')) + " --threads 1 -o run.mkv"}, here);
    EXPECT_EQ(tool("ffmpeg -v error -i export.mkv -f framecrc -"),
              tool("ffmpeg -v error -i run.mkv -f framecrc -"));
    EXPECT_EQ(frames_in("export.mkv"), 30);
}

}  // namespace
}  // namespace gobo::test
