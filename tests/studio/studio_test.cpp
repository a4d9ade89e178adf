#include <sys/stat.h>

#include "checks.hpp"
#include "loopback.hpp"
#include "on_air.hpp"
#include "studio_rig.hpp"

namespace gobo::test {
namespace {

using namespace studio;
using namespace std::chrono_literals;
using testing::HasSubstr;
using Output = StudioRig::Output;

std::string shader_of(const std::string& color, const std::string& inputs = "") {
    return R"(/*{"DESCRIPTION": "Paints it all", "INPUTS": [)" + inputs +
           "]}*/\nvoid main() { gl_FragColor = vec4(" + color + ", 1); }\n";
}

class Session : public OnAir {
protected:
    Session() { set_variable("GOBO_SHADER_PATH", (folder / "shaders").c_str()); }

    std::string file(const std::string& name, const std::string& text) {
        std::filesystem::create_directories(std::filesystem::path(folder / name).parent_path());
        write_file(folder / name, text);
        return folder / name;
    }

    std::string grey() { return file("grey.pgm", "P5 16 16 255 " + std::string(256, '@')); }

    /// Four seconds with a tone, in which frame N is a grey of 2 N.
    std::string counting_clip() {
        tool(
            "ffmpeg -v error -f lavfi -i nullsrc=s=64x48:r=25:d=4,format=gbrp,geq=r=2*N:g=2*N:b=2*N -f lavfi "
            "-i sine=d=4 -c:v ffv1 -c:a flac count.mkv");
        return folder / "count.mkv";
    }

    std::string pixels_of(const std::string& path) {
        return output_of({"ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgba", "-"},
                         here);
    }

    /// What the line renders, when a shell is given it.
    std::string pixels_from(const std::string& line) {
        output_of({"sh", "-c", GOBO_PROGRAM + line.substr(4) + " -y -o typed.png"}, here);
        return pixels_of(folder / "typed.png");
    }
};

TEST_F(Session, ItFirstShowsTheDemoSceneThroughAscii) {
    StudioRig rig(folder);
    ASSERT_TRUE(rig.settles());
    EXPECT_EQ(rig.command(), "gobo run demo -e ascii");
    EXPECT_FALSE(rig.outputs.is_busy());
    ASSERT_TRUE(rig.until([&] { return rig.status().stats.fps > 0; }));
    EXPECT_GT(rig.status().stats.effects.at(rig.chain.spec()[0].id).milliseconds, 0);
}

TEST_F(Session, EachDroppedFileDoesTheObviousThing) {
    StudioRig rig(folder, {.effects = {{"invert"}}});
    rig.open(grey());
    ASSERT_TRUE(rig.shows({191, 191, 191}));
    rig.open(file("RED.FS", shader_of("1, 0, 0")));
    ASSERT_TRUE(rig.shows({255, 0, 0}));
    for (const char* color : {"00ff00", "0000ff"})
        rig.open(file(std::string(color) + ".HEX", std::string(color) + "\r\n"));
    ASSERT_TRUE(rig.shows({0, 0, 255}));
    EXPECT_EQ(rig.chain.spec().size(), 3);
    rig.open(file("look.toml", "version = 1\n[[effect]]\nname = 'skin'\nparams.lightmap = 64\n"));
    rig.open(file("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"));
    ASSERT_TRUE(rig.settles());
    EXPECT_THAT(rig.command(),
                testing::EndsWith("grey.pgm -e skin mesh=" + folder / "flat.obj" + " lightmap=64"));
    EXPECT_EQ(rig.said(), "");
}

TEST_F(Session, ABadFileGivesAMessageAndLeavesAllAsItWas) {
    StudioRig rig(folder, {.input = grey(), .effects = {{"invert"}}});
    ASSERT_TRUE(rig.settles());
    const std::string before = rig.command();
    for (const std::string name : {"bad.fs", "bad.gpl", "bad.glb", "bad.ttf", "bad.toml", "bad.mp4"}) {
        rig.notices.attempt(
            [&] { rig.open(file(name, name == "bad.fs" ? shader_of("nonsense") : "nonsense")); });
        ASSERT_TRUE(rig.says(name) && rig.settles()) << rig.said();
        EXPECT_EQ(rig.command(), before);
        EXPECT_FALSE(rig.chain.can_undo());
    }
    EXPECT_TRUE(rig.shows({191, 191, 191}));
}

TEST_F(Session, AShaderFollowsItsFileAndOutlivesABadSave) {
    const std::string level = R"({"NAME": "level", "TYPE": "float", "MIN": 0, "MAX": 1})";
    StudioRig rig(
        folder,
        {.input = grey(), .effects = {{file("mine.fs", shader_of("level, 0, 0", level)), {{"level", "1"}}}}});
    ASSERT_TRUE(rig.shows({255, 0, 0}));
    file("mine.fs", shader_of("0, level, 0", level));
    ASSERT_TRUE(rig.shows({0, 255, 0}));
    file("mine.fs", shader_of("0, 0, typo", level));
    ASSERT_TRUE(rig.says("typo") && rig.settles());
    rig.chain.apply(edit::Append{EffectSpec(EffectRequest{"invert"})});
    ASSERT_TRUE(rig.shows({255, 0, 255}));
}

TEST_F(Session, AShadersErrorGoesWhenItIsFixedAndOthersStay) {
    StudioRig rig(folder, {.input = grey(), .effects = {{file("mine.fs", shader_of("1, 0, 0"))}}});
    rig.open(file("bad.mp4", "nonsense"));
    ASSERT_TRUE(rig.says("bad.mp4") && rig.settles());
    file("mine.fs", shader_of("0, 0, typo"));
    ASSERT_TRUE(rig.says("typo") && rig.settles());
    EXPECT_THAT(rig.said(), HasSubstr("typo"));
    file("mine.fs", shader_of("0, 1, 0"));
    ASSERT_TRUE(rig.shows({0, 255, 0}) && rig.settles());
    EXPECT_THAT(rig.said(), testing::AllOf(HasSubstr("bad.mp4"), testing::Not(HasSubstr("typo"))));
}

TEST_F(Session, AShaderThatIsBrokenAtAStartIsSaidToBeKept) {
    const std::string path = file("mine.fs", shader_of("1, 0, 0"));
    ASSERT_TRUE(StudioRig(folder, {.input = grey(), .effects = {{path}}}).settles());
    file("mine.fs", shader_of("0, 0, typo"));
    {
        StudioRig rig(folder);
        ASSERT_TRUE(rig.says("typo") && rig.settles());
        EXPECT_THAT(rig.said(), HasSubstr("is kept until you make another"));
    }
    file("mine.fs", shader_of("0, 1, 0"));
    EXPECT_TRUE(StudioRig(folder).shows({0, 255, 0}));
}

TEST_F(Session, APausedChainShowsEveryEffectsTimeAfterEachMove) {
    StudioRig rig(folder, {.input = counting_clip(), .effects = {{"ascii"}, {"dither"}, {"sobel"}}});
    rig.player.pause(true);
    for (int round = 0; round < 20; ++round) {
        rig.chain.apply(edit::Move{rig.chain.spec()[2].id, 0});
        ASSERT_TRUE(rig.settles());
        ASSERT_TRUE(rig.until([&] { return rig.status().stats.effects.size() == 3; })) << round;
    }
}

TEST_F(Session, ThePointerAndEventsReachTheEffects) {
    const std::string toy =
        "void mainImage(out vec4 color, vec2 at) { color = vec4(iMouse.xy / iResolution.xy, 0, 1); }";
    StudioRig rig(folder, {.input = grey(), .effects = {{file("toy.glsl", toy)}}});
    rig.point({1, 0.5, true});
    ASSERT_TRUE(rig.shows({255, 128, 0}));
    rig.forget_pointer();
    ASSERT_TRUE(rig.shows({0, 0, 0}));
    rig.player.pause(true);
    rig.open(file("flash.fs", shader_of("0, 0, flash", R"({"NAME": "flash", "TYPE": "event"})")));
    ASSERT_TRUE(rig.settles());
    rig.chain.apply(parse_edit(rig.chain.spec()[1], "flash", "on"));
    ASSERT_TRUE(rig.shows({0, 0, 255}));
}

TEST_F(Session, OscChangesThePictureAsOneStepToUndo) {
    const std::string port = free_port(SOCK_DGRAM);
    StudioRig rig(folder,
                  {.input = grey(), .effects = {{"invert"}}, .osc = Address{"127.0.0.1", std::stoi(port)}});
    ASSERT_TRUE(rig.shows({191, 191, 191}));
    output_of({"oscsend", "127.0.0.1", port, "/gobo/invert/amount", "f", "0.5"});
    ASSERT_TRUE(rig.shows({128, 128, 128}));
    output_of({"oscsend", "127.0.0.1", port, "/gobo/1/enabled", "F"});
    ASSERT_TRUE(rig.shows({64, 64, 64}));
    output_of({"oscsend", "127.0.0.1", port, "/gobo/1/amont", "f", "1"});
    EXPECT_TRUE(rig.says("did you mean 'amount'"));
    rig.chain.undo();
    EXPECT_TRUE(rig.shows({191, 191, 191}));
}

TEST_F(Session, ASourceThatStallsHoldsNothingUp) {
    ASSERT_EQ(mkfifo((folder / "silent").c_str(), 0600), 0);
    StudioRig rig(folder, {.input = grey(), .effects = {{"invert"}}});
    ASSERT_TRUE(rig.settles());
    rig.open(folder / "silent");
    rig.chain.apply(parse_edit(rig.chain.spec()[0], "amount", "0"));
    ASSERT_TRUE(rig.shows({64, 64, 64}));
    EXPECT_TRUE(rig.player.opening());
    rig.open_source("demo");
    ASSERT_TRUE(rig.settles());
    EXPECT_EQ(rig.player.playing()->name, "demo");
}

TEST_F(Session, APausedFileShowsTheFrameThatIsSoughtAndPlaysOnAndLoops) {
    StudioRig rig(folder, {.input = counting_clip(), .effects = {{"invert", {}, false}}});
    ASSERT_TRUE(rig.settles());
    EXPECT_NEAR(to_seconds(*rig.player.length()), 4, 0.01);
    rig.player.pause(true);
    for (const int frame : {50, 51, 7, 0, 90}) {
        rig.player.seek(frame * 40ms);
        const auto level = static_cast<std::uint8_t>(2 * frame);
        ASSERT_TRUE(rig.shows({level, level, level}, 0) && rig.settles()) << frame;
        EXPECT_EQ(rig.player.position(), frame * 40ms);
    }
    rig.player.seek(1h);
    ASSERT_TRUE(rig.shows({198, 198, 198}, 0));
    rig.player.pause(false);
    ASSERT_TRUE(rig.until([&] { return rig.player.position() < 2s; }));
    EXPECT_EQ(color_at(rig.status().output, 0, 0).r, 2 * (rig.player.position() / 40ms));
    EXPECT_EQ(rig.said(), "");
}

TEST_F(Session, TheSnapshotIsWhatTheCopiedCommandRendersWhateverWasTriedBefore) {
    ok("run demo --size 320x180 --duration 2 -o", {"it's a clip.mp4"});
    StudioRig rig(folder, {.input = folder / "it's a clip.mp4",
                           .effects = {{"horror"}, {"ascii", {{"ramp", " $'#"}}}, {"dither"}}});
    ASSERT_TRUE(rig.settles());
    rig.player.pause(true);
    rig.player.seek(700ms);
    for (const char* amount : {"0.6", "0.62", "0.63"}) {
        rig.chain.apply(parse_edit(rig.chain.spec()[0], "vignette", amount));
        const std::string snapshot = rig.snap();
        ASSERT_THAT(rig.command(), HasSubstr("--start 0.7"));
        ASSERT_TRUE(pixels_of(snapshot) == pixels_from(rig.command())) << rig.command();
    }
}

TEST_F(Session, NumberKeysBringUpWhatWasSavedOrKept) {
    StudioRig rig(folder, {.input = grey(), .effects = {{"invert"}}});
    rig.save_preset(folder / "negative.toml");
    EXPECT_EQ(rig.keys()[7].label, "negative");
    rig.chain.apply(parse_edit(rig.chain.spec()[0], "amount", "0.5"));
    EXPECT_EQ(rig.active_key(), std::nullopt);
    rig.store(0);
    rig.recall(7);
    ASSERT_TRUE(rig.shows({191, 191, 191}));
    EXPECT_EQ(rig.active_key(), 7);
    rig.recall(0);
    ASSERT_TRUE(rig.shows({128, 128, 128}));
    std::filesystem::remove(folder / "negative.toml");
    EXPECT_REFUSED(rig.recall(7), Error, "negative.toml");
    EXPECT_EQ(rig.active_key(), 0);
}

TEST_F(Session, ARecordingKeepsItsSizeAndSoundThroughPresetsAPauseAndAnotherSource) {
    StudioRig rig(folder, {.input = counting_clip()});
    ASSERT_TRUE(rig.turns(Output::recording, true));
    const auto grows = [&] {
        const Ticks length = rig.outputs.output(Output::recording).state.length;
        return rig.settles() &&
               rig.until([&] { return rig.outputs.output(Output::recording).state.length > length; });
    };
    ASSERT_TRUE(grows());
    rig.recall(4);
    rig.player.pause(true);
    ASSERT_TRUE(grows());
    rig.open(grey());
    rig.chain.apply(edit::Replace{make_chain({{"invert"}})});
    ASSERT_TRUE(rig.shows({191, 191, 191}) && grows() && grows() && rig.turns(Output::recording, false));

    const std::string path = rig.outputs.output(Output::recording).path;
    EXPECT_THAT(rig.said(), HasSubstr(path));
    EXPECT_GT(frames_in(path), 0);
    const Shot last = shot("-sseof -0.5 -i " + path);
    EXPECT_EQ(last.size, (Size{64, 48}));
    EXPECT_TRUE(last.shows(0.5, 0.5, {191, 191, 191}) && last.shows(0.02, 0.5, black));
    const Outcome heard = run(split("ffmpeg -i " + path + " -af volumedetect -f null -", ' '));
    EXPECT_THAT(heard.err, testing::ContainsRegex("mean_volume: -[23][0-9]"));
}

TEST_F(Session, AnOutputThatCannotStartHoldsItsErrorAndSwitchesItselfOff) {
    StudioRig rig(folder, {.input = grey()});
    rig.outputs.folder = grey() + "/below";
    rig.outputs.set(Output::recording, true);
    ASSERT_TRUE(rig.until([&] { return !rig.outputs.is_busy(); }));
    EXPECT_THAT(rig.outputs.output(Output::recording).fault, HasSubstr("cannot make the folder"));
    rig.outputs.folder = folder / "good";
    ASSERT_TRUE(rig.turns(Output::recording, true));
    EXPECT_EQ(rig.outputs.output(Output::recording).fault, "");
}

TEST_F(Session, AnExportIsTheWholeFileAsGoboRunWritesIt) {
    StudioRig rig(folder, {.input = counting_clip(), .effects = {{"gameboy"}}, .mirror = true});
    ASSERT_TRUE(rig.settles());
    rig.player.seek(2s);
    rig.start_export(folder / "export.mp4");
    ASSERT_TRUE(rig.says("Exported")) << rig.said();
    ok("run count.mkv --mirror --threads 1 -e gameboy -o typed.mp4");
    EXPECT_EQ(frames_in("export.mp4"), 100);
    EXPECT_TRUE(read_file(folder / "export.mp4") == read_file(folder / "typed.mp4"));
    rig.start_export(folder / "count.mkv");
    EXPECT_TRUE(rig.says("is also the input"));
}

TEST_F(Session, AnExportReplacesASequenceOnlyWhenToldTo) {
    StudioRig rig(folder, {.input = grey()});
    ASSERT_TRUE(rig.settles());
    const std::string first = file("f0001.png", "old");
    EXPECT_THROW(rig.start_export(folder / "f%04d.png"), Error);
    EXPECT_EQ(read_file(first), "old");
    rig.start_export(folder / "f%04d.png", true);
    ASSERT_TRUE(rig.says("Exported")) << rig.said();
    EXPECT_EQ(frames_in("f0001.png"), 1);
}

TEST_F(Session, ACancelledExportLeavesTheOldFile) {
    StudioRig rig(folder);
    rig.player.pause(true);
    ASSERT_TRUE(rig.settles());
    rig.start_export(file("out/old.gif", "old"));
    ASSERT_TRUE(rig.until([&] { return rig.outputs.export_job()->share() > 0; }));
    rig.outputs.cancel_export();
    ASSERT_TRUE(rig.until([&] { return !rig.outputs.is_busy(); }));
    EXPECT_EQ(read_file(folder / "out/old.gif"), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "out"), {}), 1);
    EXPECT_EQ(rig.said(), "");
}

TEST_F(Session, TheBrowserFindsUsersShadersAndDrawsTheCurrentPicture) {
    file("shaders/Crimson.fs", shader_of("1, 0, 0"));
    file("shaders/invert.fs", shader_of("0, 1, 0"));
    file("shaders/broken.fs", "/*{ nonsense");
    StudioRig rig(folder, {.input = grey()});
    ASSERT_TRUE(rig.until([&] { return rig.catalog.search("PAINTS all").size() == 2; }));
    const auto draws = [&](const CatalogEntry& entry, Rgba color) {
        return rig.until([&] {
            const PreviewCache::Preview& preview = rig.thumbnail(entry, {8, 8});
            return preview.frame && preview.frame->format.size == Size{8, 8} &&
                   color_at(*preview.frame, 4, 4) == color;
        });
    };
    EXPECT_TRUE(draws(*rig.catalog.search("crim").at(0), {255, 0, 0}));
    EXPECT_TRUE(draws(*rig.catalog.search("invert").at(0), {191, 191, 191}));
    EXPECT_TRUE(draws(*rig.catalog.search("invert").at(1), {0, 255, 0}));
    rig.open(file("white.pgm", "P5 16 16 255 " + std::string(256, '\xff')));
    EXPECT_TRUE(draws(*rig.catalog.search("invert").at(0), {0, 0, 0}));
    EXPECT_REFUSED(rig.add_effect(*rig.catalog.search("broken").at(0)), Error, "broken.fs");
    rig.add_effect(*rig.catalog.search("crim").at(0));
    EXPECT_THAT(rig.command(), testing::EndsWith("-e ascii -e Crimson"));
}

TEST_F(Session, APinnedLayerAndTheFramingOutlastLooksAndTheStudio) {
    const std::string kept = "demo --zoom 1.5 -e toon -e overlay size=0.2 pinned=true";
    {
        StudioRig rig(folder, {.effects = {{"invert"}, {"overlay", {{"size", "0.2"}, {"pinned", "on"}}}},
                               .framing = {.zoom = 1.5}});
        rig.recall(0);
        rig.store(8);
        rig.try_look(*rig.catalog.search("toon").at(0));
        ASSERT_TRUE(rig.settles());
        EXPECT_THAT(rig.command(), testing::EndsWith(kept));
        EXPECT_EQ(rig.keys()[8].label, "ascii");
    }
    StudioRig rig(folder, {});
    ASSERT_TRUE(rig.settles());
    EXPECT_THAT(rig.command(), testing::EndsWith(kept));
}

TEST_F(Session, ALookIsTriedAloneOrAddedAndUndoBringsTheChainBack) {
    StudioRig rig(folder, {.effects = {{"invert"}, {"blur"}}});
    rig.try_look(*rig.catalog.search("toon").at(0));
    EXPECT_THAT(rig.command(), testing::EndsWith("demo -e toon"));
    rig.chain.undo();
    EXPECT_THAT(rig.command(), testing::EndsWith("-e invert -e blur"));
    rig.try_look(*rig.catalog.search("camcorder").at(0));
    EXPECT_EQ(rig.chain.spec().size(), 3);
    rig.add_effect(*rig.catalog.search("camcorder").at(0));
    EXPECT_EQ(rig.chain.spec().size(), 6);
    EXPECT_TRUE(rig.settles());
    EXPECT_EQ(rig.said(), "");
}

TEST_F(Session, ThreeHundredShadersAreGroupedByTheirCategoriesAndFoundByThem) {
    constexpr std::array categories{R"("CATEGORIES": ["Wipe"])", R"("CATEGORIES": ["retro"])", ""};
    for (int i = 0; i < 300; ++i)
        file(fmt::format("shaders/s{}.fs", i),
             fmt::format("/*{{{}}}*/ void main() {{}}", categories.at(i % 3)));
    const std::size_t retro = Catalog().groups().at(1).entries.size();
    StudioRig rig(folder, {.input = grey()});
    ASSERT_TRUE(rig.until([&] { return rig.catalog.search("wipe").size() == 100; }));
    std::map<std::string, std::size_t> sizes;
    for (const CatalogGroup& group : rig.catalog.groups()) sizes[group.name] = group.entries.size();
    EXPECT_EQ(sizes["Wipe"], 100);
    EXPECT_EQ(sizes["Retro"], retro + 100);
    EXPECT_EQ(sizes["Shaders"], 100);
    EXPECT_EQ(rig.catalog.search("s297 wipe").size(), 1);
}

TEST_F(Session, TheExplorerDrawsAnEditedKernelAndHandsItToTheChain) {
    StudioRig rig(folder, {.input = grey()});
    Explorer& explorer = rig.explorer;
    explorer.set("scale", 1);
    // Of the ramp's second quarter.
    const auto tone_is = [&](int low, int high) {
        return rig.until([&] {
            const PreviewCache::Preview& preview = rig.explorer_preview(0, {256, 64});
            int sum = 0;
            for (int i = 0; preview.frame && i < 64 * 64; ++i)
                sum += color_at(*preview.frame, 64 + i % 64, i / 64).r;
            return preview.frame && sum / (64 * 64) >= low && sum / (64 * 64) <= high;
        });
    };
    EXPECT_TRUE(tone_is(93, 99));
    KernelGrid grid = *explorer.grid();
    grid.divisor = 10'000;
    explorer.edit(grid);
    EXPECT_TRUE(tone_is(0, 1));
    grid.divisor = 0;
    explorer.edit(grid);
    EXPECT_TRUE(rig.until(
        [&] { return rig.explorer_preview(0, {256, 64}).fault.find("divisor") != std::string::npos; }));
    EXPECT_FALSE(explorer.works());

    grid.divisor.reset();
    grid.at(2, 0) = 4;
    explorer.edit(grid);
    explorer.set("palette", "cga");
    rig.apply_to("dither", explorer.choice());
    ASSERT_TRUE(rig.settles());
    EXPECT_THAT(rig.command(), testing::EndsWith("-e dither kernel='X 7 4 / 3 5 1 : 20' palette=cga"));
}

TEST_F(Session, TheExplorerUndoesItsOwnStepsAndADragIsOne) {
    StudioRig rig(folder, {.input = grey()});
    Explorer& explorer = rig.explorer;
    KernelGrid grid = *explorer.grid();
    for (const int weight : {8, 9, 10}) {
        grid.at(1, 0) = weight;
        explorer.edit(grid);
    }
    explorer.end_step();
    explorer.remove(0);
    explorer.undo();
    EXPECT_EQ(explorer.kernels().at(0), "X 10 / 3 5 1 : 19");
    explorer.undo();
    explorer.undo();
    EXPECT_EQ(explorer.kernels().at(0), "floyd-steinberg");
    EXPECT_EQ(explorer.grid()->at(1, 0), 7);
    explorer.redo();
    explorer.set("palette", "cga");
    explorer.redo();
    EXPECT_EQ(explorer.kernels().size(), 4);
    EXPECT_EQ(explorer.grid()->at(1, 0), 10);
}

}  // namespace
}  // namespace gobo::test
