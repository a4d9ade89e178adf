#include <fmt/core.h>

#include <csignal>

#include "x_desktop.hpp"

namespace gobo::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// The real window at its least size, driven as a user would. Places are in its pixels.
class StudioWindow : public Desktop {
protected:
    StudioWindow() { screen = "1100x720"; }

    void open(const std::string& arguments) {
        // With no program on the path, it uses its own file dialog.
        fs::create_directories(folder / "bin");
        fs::create_directories(folder / "state/gobo");
        set_variable("XDG_STATE_HOME", (folder / "state").c_str());
        Command words = command("studio " + arguments);
        words.insert(words.begin(), {"env", "PATH=" + folder / "bin"});
        studio = std::make_unique<Process>(words, here);
        find_window("Gobo Studio", studio);
        tool(fmt::format("xdotool windowsize --sync {0} 1024 640 windowmove {0} 0 0", window));
        ASSERT_EVENTUALLY(window_shot().size == (Size{1024, 640}) && sees(700, 20, panel));
    }

    bool sees(int x, int y, Rgba color, int tolerance = 2) {
        return window_shot().shows((x + 0.5) / 1024, (y + 0.5) / 640, color, tolerance);
    }
    void point(int x, int y) { tool(fmt::format("xdotool mousemove --window {} {} {}", window, x, y)); }

    void click(int x, int y) {
        point(x, y);
        tool("xdotool click 1");
    }

    void drag(int x, int y, int to_x, int to_y) {
        point(x, y);
        tool(
            fmt::format("xdotool mousedown 1 mousemove --window {0} {1} {2} sleep 0.2 mousemove --window {0} "
                        "{3} {4} sleep 0.2 mouseup 1",
                        window, (x + to_x) / 2, (y + to_y) / 2, to_x, to_y));
    }

    void enter(const std::string& text) { tool("xdotool type " + text), press("Return"); }

    /// The chain, as the studio has remembered it.
    nlohmann::json chain() {
        const std::string path = folder / "state/gobo/studio.json";
        return fs::exists(path) ? nlohmann::json::parse(read_file(path))["effects"] : nlohmann::json::array();
    }

    std::string capture(const std::string& extension) {
        std::error_code missing;
        for (const auto& entry : fs::directory_iterator(folder / "Gobo", missing)) {
            if (entry.path().extension() == extension) return entry.path().string();
        }
        return "";
    }

    static constexpr Rgba panel{0x16, 0x18, 0x1d};
    static constexpr Rgba accent{0xff, 0xb4, 0x54};
    static constexpr int middle_x = 476;
    static constexpr int middle_y = 305;
    Running studio;
};

TEST_F(StudioWindow, ARightClickGivesAModulatorAndTheResultFillsTheScreen) {
    open("f.ppm -e invert amount=0");
    point(900, 161);
    tool("xdotool sleep 0.3 click 3 sleep 0.5");
    click(900, 214);
    // The fifth row of the list, after Nothing.
    click(900, 370);
    ASSERT_EVENTUALLY(chain().dump().find("0..1:square:2beats") != std::string::npos) << chain();
    press("Escape");

    const std::string own = window;
    click(995, 474);
    find_window("Gobo", studio);
    ASSERT_EVENTUALLY(window_shot().size == (Size{1100, 720}));
    const Rgba inverted{255 - blue.r, 255 - blue.g, 255 - blue.b};
    for (const Rgba color : {inverted, blue}) ASSERT_EVENTUALLY(window_shot().shows(0.95, 0.7, color));
    press("Escape");
    ASSERT_EVENTUALLY(run({"xdotool", "search", "--name", "^Gobo$"}).status != 0);
    window = own;
    press("ctrl+q");
    EXPECT_EQ(studio->wait().status, 0);
}

TEST_F(StudioWindow, ASavedPresetRendersTheSamePixelsAsTheSnapshot) {
    ok("run demo --size 320x180 -o scene.png");
    open("scene.png -e adjust saturation=2");
    press("ctrl+f");
    enter("dither");
    ASSERT_EVENTUALLY(chain().size() == 2);
    drag(850, 259, 890, 259);
    ASSERT_EVENTUALLY(chain()[1]["params"].contains("levels")) << chain();
    press("ctrl+s");
    enter("mine");
    ASSERT_EVENTUALLY(fs::exists(folder / "mine.toml"));
    EXPECT_THAT(read_file(folder / "mine.toml"),
                testing::AllOf(HasSubstr("saturation = 2"), HasSubstr("levels = ")));
    click(800, 591);
    ASSERT_EVENTUALLY(!capture(".png").empty());

    ok("run scene.png --preset mine.toml -o typed.png");
    const Shot snapshot = shot("-i " + capture(".png"));
    EXPECT_EQ(snapshot.size, (Size{320, 180}));
    EXPECT_TRUE(snapshot.bytes == shot("-i typed.png").bytes);
    EXPECT_FALSE(snapshot.bytes == shot("-i scene.png").bytes);
    press("ctrl+q");
    EXPECT_EQ(studio->wait().status, 0);
}

TEST_F(StudioWindow, OneClickAppliesALayerToThePersonOrTheBackground) {
    open("f.ppm -e invert");
    click(935, 133);
    ASSERT_EVENTUALLY(chain().size() == 1 && chain()[0]["params"]["mask"] == "background") << chain();
    click(865, 133);
    ASSERT_EVENTUALLY(chain()[0]["params"]["mask"] == "person") << chain();
}

TEST_F(StudioWindow, AClickTriesALookAloneAndItsPlusAddsIt) {
    open("f.ppm -e invert -e blur");
    click(50, 350);
    ASSERT_EVENTUALLY(chain().size() == 1 && chain()[0]["name"] == "ascii") << chain();
    click(98, 394);
    ASSERT_EVENTUALLY(chain().size() == 2 && chain()[1]["name"] == "ascii") << chain();
}

TEST_F(StudioWindow, ThePreviewKeepsItsShapeSplitsAndEnlargesWithoutSmoothing) {
    std::string checks = "P6 64 32 255 ";
    for (int i = 0; i < 64 * 32; ++i) checks += (i + i / 64) % 2 == 0 ? "\xc8\x28\x1e" : "\x28\x32\xd2";
    write_file(folder / "checks.ppm", checks);
    write_file(folder / "green.fs", "/*{}*/ void main() { gl_FragColor = vec4(0, 1, 0, 1); }");
    constexpr Rgba green{0, 255, 0};
    open("checks.ppm -e green.fs");
    ASSERT_EVENTUALLY(sees(middle_x, middle_y, green));
    const auto count = [&](Rgba color) {
        const Shot seen = window_shot();
        int sum = 0;
        for (int y = 90; y < 520; ++y) {
            for (int x = 230; x < 722; ++x)
                sum += seen.shows((x + 0.5) / 1024, (y + 0.5) / 640, color, 0) ? 1 : 0;
        }
        return sum;
    };
    EXPECT_EQ(count(green), 470 * 235);

    press("b");
    ASSERT_EVENTUALLY(count(red) > 0 && sees(600, middle_y, green) && !sees(350, middle_y, green));
    press("b");
    click(990, 103);
    press("z");
    ASSERT_EVENTUALLY(count(red) == 32 * 32 && count(blue) == 32 * 32);
    point(middle_x, middle_y);
    tool("xdotool click --repeat 2 --delay 300 4");
    ASSERT_EVENTUALLY(count(red) == 9 * 32 * 32 && count(blue) == 9 * 32 * 32);
}

TEST_F(StudioWindow, ThePointerOverThePreviewReachesTheEffects) {
    write_file(folder / "toy.glsl",
               "void mainImage(out vec4 color, vec2 at) { color = vec4(iMouse.xy / iResolution.xy, 0, 1); }");
    open("f.ppm -e toy.glsl");
    ASSERT_EVENTUALLY(sees(middle_x, middle_y, black));
    point(middle_x + 470 / 4, middle_y + 235 / 4);
    tool("xdotool mousedown 1");
    ASSERT_EVENTUALLY(sees(middle_x, middle_y, {191, 64, 0}));
}

TEST_F(StudioWindow, ATypedValueReplacesTheLastEachTime) {
    constexpr Rgba selection{0x76, 0x5e, 0x42};
    open("f.ppm");
    for (const int cell : {4, 6}) {
        point(900, 161);
        tool("xdotool keydown ctrl click 1 keyup ctrl");
        ASSERT_EVENTUALLY(sees(841, 155, selection));
        enter(std::to_string(cell));
        ASSERT_EVENTUALLY(!chain().empty() && chain()[0]["params"]["cell"] == cell) << chain();
    }
}

TEST_F(StudioWindow, TypingAheadOfAStalledWindowReachesTheFieldThatItOpened) {
    open("f.ppm");
    studio->signal(SIGSTOP);
    press("ctrl+f");
    enter("dither");
    studio->signal(SIGCONT);
    ASSERT_EVENTUALLY(chain().size() == 2 && chain()[1]["name"] == "dither") << chain();

    studio->signal(SIGSTOP);
    press("ctrl+s");
    enter("1b");
    studio->signal(SIGCONT);
    ASSERT_EVENTUALLY(fs::exists(folder / "1b.toml"));
    EXPECT_THAT(read_file(folder / "1b.toml"), HasSubstr("dither"));
}

TEST_F(StudioWindow, EscapeClosesAPopupAndTheLastOfALongChainCanBeReached) {
    open("f.ppm -e ascii -e dither -e edges -e invert");
    ASSERT_EVENTUALLY(sees(974, 103, accent));
    press("F1");
    ASSERT_EVENTUALLY(!sees(974, 103, accent));
    press("Escape");
    ASSERT_EVENTUALLY(sees(974, 103, accent));
    drag(800, 103, 800, 229);
    ASSERT_EVENTUALLY(chain().size() == 4 && chain()[3]["name"] == "ascii") << chain();
}

TEST_F(StudioWindow, AClickCountsWhereTheWindowComesBackUnderTheMouse) {
    open("f.ppm");
    point(990, 103);
    ASSERT_EVENTUALLY(sees(974, 103, accent));
    tool(fmt::format("xdotool windowminimize --sync {0} windowactivate {0}", window));
    find_window("Gobo Studio", studio);
    ASSERT_EVENTUALLY(sees(974, 103, accent));
    tool("xdotool click 1");
    ASSERT_EVENTUALLY(!sees(974, 103, accent));
}

/// While a render is stuck for as long as the test likes, every control must still answer.
TEST_F(StudioWindow, AnEffectThatNeverFinishesFreezesNoControlAndCanBeSwitchedOff) {
    write_file(folder / "slow.fs",
               R"(/*{"INPUTS": [{"NAME": "work", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 60000}]}*/
        void main() {
            float sum = gl_FragCoord.x;
            for (float i = 0.0; i < work; ++i) sum = sin(sum + i);
            gl_FragColor = work > 0.0 ? vec4(0, 0, 1, 1) + sum * 1e-9 : vec4(0, 1, 0, 1);
        })");
    open("f.ppm --size 1280x640 -e slow.fs");
    ASSERT_EVENTUALLY(sees(middle_x, middle_y, {0, 255, 0}));
    ASSERT_TRUE(sees(982, 103, accent));
    drag(850, 161, 1000, 161);
    click(990, 103);
    ASSERT_EVENTUALLY(!sees(982, 103, accent));
    press("d");
    ASSERT_EVENTUALLY(sees(706, 65, accent));
    press("d");
    ASSERT_EVENTUALLY(sees(middle_x, middle_y, red) || sees(middle_x, middle_y, blue));
    EXPECT_EQ(studio->stop().status, 0);
}

TEST_F(StudioWindow, ARecordingGoesOnWhileMinimisedAndIsFinishedWhenTheDesktopIsLost) {
    open("demo --size 160x90");
    click(996, 558);
    ASSERT_EVENTUALLY(!capture(".mp4").empty());
    tool("xdotool windowminimize --sync " + window);
    for (int round = 0; round < 2; ++round) {
        const auto size = fs::file_size(capture(".mp4"));
        ASSERT_EVENTUALLY(fs::file_size(capture(".mp4")) > size);
    }
    server->stop();
    server.reset();
    const Outcome outcome = studio->wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("desktop is lost"));
    EXPECT_GT(frames_in(capture(".mp4")), 0);
}

TEST_F(StudioWindow, TheDesktopsOwnDialogIsUsedWhereThereIsOne) {
    open("f.ppm");
    write_file(folder / "bin/zenity", "#!/bin/sh\nprintf '%s\\n' \"$@\" >asked\necho \"$PWD/a b\"\n");
    fs::permissions(folder / "bin/zenity", fs::perms::owner_all);
    press("ctrl+s");
    ASSERT_EVENTUALLY(fs::exists(folder / "a b.toml"));
    EXPECT_THAT(read_file(folder / "asked"), HasSubstr("--save\n--confirm-overwrite\n"));
}

TEST_F(StudioWindow, WhatCannotBeginEndsWithAMessage) {
    const Outcome misspelt = gobo("studio -e acsii");
    EXPECT_EQ(misspelt.status, 2);
    EXPECT_THAT(misspelt.err, HasSubstr("did you mean 'ascii'"));
    set_variable("DISPLAY", nullptr);
    const Outcome blind = gobo("studio");
    EXPECT_EQ(blind.status, 1);
    EXPECT_THAT(blind.err, HasSubstr("run it on the desktop"));
}

}  // namespace
}  // namespace gobo::test
