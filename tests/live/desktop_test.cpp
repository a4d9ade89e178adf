#include <fmt/core.h>

#include "x_desktop.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;

TEST_F(Desktop, TheWindowIsTheDefaultOutputAndKeepsThePicturesShape) {
    const Running viewer = open_window("f.ppm");
    ASSERT_EVENTUALLY(window_shot().shows_f(0));
    EXPECT_EQ(window_shot().size, (Size{320, 160}));

    tool("xdotool windowsize " + window + " 200 400");
    ASSERT_EVENTUALLY(window_shot().size == (Size{200, 400}) && window_shot().shows(0.3, 0.5, red));
    const Shot tall = window_shot();
    EXPECT_TRUE(tall.shows(0.1, 0.37, black) && tall.shows(0.1, 0.38, blue));
    EXPECT_TRUE(tall.shows(0.1, 0.62, blue) && tall.shows(0.1, 0.63, black));

    press("q");
    const Outcome outcome = viewer->wait();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
}

TEST_F(Desktop, FFillsTheScreenAndEscapeGoesBack) {
    const Running viewer = open_window("f.ppm -o window");
    press("f");
    ASSERT_EVENTUALLY(window_shot().size == (Size{640, 480}) && window_shot().shows(0.05, 0.5, blue));
    press("Escape");
    ASSERT_EVENTUALLY(window_shot().size == (Size{320, 160}));
}

TEST_F(Desktop, TheWindowHonoursEachMatrixAndRange) {
    for (const char* kind :
         {"out_color_matrix=bt709:out_range=tv -colorspace bt709 -pix_fmt yuv420p",
          "out_color_matrix=bt601:out_range=pc -colorspace smpte170m -color_range pc -pix_fmt yuv422p"}) {
        tool(fmt::format("ffmpeg -v error -y -i f.ppm -c:v ffv1 -vf scale=321:161:{} f.mkv", kind));
        const Running viewer = open_window("f.mkv --loop");
        ASSERT_EVENTUALLY(window_shot().shows_f(3)) << kind;
        viewer->stop();
    }
}

TEST_F(Desktop, ClosingTheWindowLeavesTheOtherOutputsOnAir) {
    const Running viewer = open_window("f.ppm -o window -o tap.y4m --stats -");
    press("q");
    ASSERT_EVENTUALLY(has_said(viewer, "the window is closed"));
    EXPECT_TRUE(tap_goes_on());
    stats_of(viewer);
}

TEST_F(Desktop, BesideAFileFromAFileTheWindowIsOnlyAPreview) {
    // No machine keeps up with this rate.
    tool("ffmpeg -v error -f lavfi -i testsrc2=640x360:1000 -frames:v 90 -c:v ffv1 in.mov");
    const Outcome outcome = gobo("run in.mov -e dither -o window -o out.webm");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    EXPECT_EQ(frames_in("out.webm"), 90);
    EXPECT_THAT(gobo("run in.mov --loop --duration 0.5 -q -e dither -o window -o live.webm").err,
                HasSubstr("frames were dropped from 'live.webm'"));
}

TEST_F(Desktop, TheOtherOutputsOutliveTheEndOfTheDesktop) {
    const Running viewer = open_window("screen -o window -o tap.y4m");
    ASSERT_TRUE(tap_goes_on());
    std::exchange(server, nullptr)->stop();
    ASSERT_EVENTUALLY(has_said(viewer, "the other outputs go on") &&
                      has_said(viewer, "holding the last picture"));
    EXPECT_TRUE(tap_goes_on());
    EXPECT_EQ(viewer->stop().status, 1);
    EXPECT_THAT(gobo("run demo -o window").err, HasSubstr("cannot open a window"));
    EXPECT_THAT(gobo("run screen -o null").err, HasSubstr("no X11 display"));
}

TEST_F(Desktop, TheScreenIsCapturedAsFfmpegSeesItPointerAndAll) {
    const Running viewer = open_window("f.ppm --size 640x480");
    press("f");
    tool("xdotool mousemove 500 300");
    const std::string grab = "-f x11grab -i " + display;
    ASSERT_EVENTUALLY(shot(grab).shows_f() && shot(grab).shows(0.01, 0.01, blue));
    ok("run screen -o screen.png");
    const Shot ours = shot("-i screen.png");
    const Shot theirs = shot(grab);
    ASSERT_EQ(ours.bytes.size(), 640 * 480 * 3);
    EXPECT_TRUE(std::ranges::equal(ours.bytes, theirs.bytes,
                                   [](std::uint8_t a, std::uint8_t b) { return std::abs(a - b) <= 1; }));
    EXPECT_NE(ours.bytes, shot("-draw_mouse 0 " + grab).bytes);
}

TEST_F(Desktop, OneMonitorIsCapturedByName) {
    const Running viewer = open_window("f.ppm --size 640x480");
    press("f");
    ASSERT_EVENTUALLY(window_shot().size == (Size{640, 480}) && window_shot().shows_f());
    tool("xrandr --setmonitor Corner 100/10x80/10+400+50 none");
    ok("run screen:corner -o corner.png");
    const Shot corner = shot("-i corner.png");
    EXPECT_EQ(corner.size, (Size{100, 80}));
    EXPECT_TRUE(corner.shows(0.1, 0.1, red) && corner.shows(0.9, 0.9, red));
    EXPECT_THAT(ok("devices"), HasSubstr("Corner  100x80"));
    EXPECT_THAT(gobo("run screen:Cornet -o null").err, HasSubstr("did you mean 'Corner'"));
}

}  // namespace
}  // namespace gobo::test
