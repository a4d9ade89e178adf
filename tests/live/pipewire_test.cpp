#include <csignal>

#include "pipewire_rig.hpp"
#include "studio_rig.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;

TEST_F(Pipewire, GstreamerReadsEachFormatOneReaderAfterAnother) {
    const Running server = serve("f.ppm");
    for (const char* format : {"I420", "YUY2", "RGBA", "BGRx"})
        EXPECT_TRUE(read(format).shows_f(4)) << format;
    EXPECT_EQ(server->errors(), "");
    stats_of(server);
}

// libwebrtc asks for 29/1 of a camera that offers 30000/1001.
TEST_F(Pipewire, AReaderMayAskForTheRateCutToAWholeNumber) {
    const Running server = serve("f.ppm --fps 29.97");
    for (const char* rate : {"29/1", "30000/1001"})
        EXPECT_TRUE(read(std::string("I420,framerate=") + rate).shows_f(4)) << rate;
    EXPECT_THAT(ok("devices --json"), testing::Not(HasSubstr("nv12")));
}

TEST_F(Pipewire, WithNoOtherCameraThatOfLibcameraIsRead) {
    const Running other = serve("--size 160x96", "stage");
    EXPECT_THAT(gobo("run camera -o null").err, HasSubstr("there is no camera"));
    const Running laptop = serve("f.ppm", "libcamera_input.ov2740");
    const Running reader = start("run camera -o tap.y4m");
    ASSERT_EVENTUALLY(tapped().shows_f()) << reader->errors();
    EXPECT_THAT(ok("doctor"), testing::ContainsRegex("ok +Camera +libcamera_input"));
}

TEST_F(Pipewire, ColoursAndRowsHoldAtAnySize) {
    for (const Size size : {Size{1280, 720}, {1280, 544}, {163, 97}, {164, 96}}) {
        draw_f(size);
        const Running server = serve("f.ppm");
        EXPECT_TRUE(read("", {size.width & ~1, size.height & ~1}).shows_f(4))
            << size.width << "x" << size.height;
        stats_of(server);
        ASSERT_EVENTUALLY(!lists("Node", "gobo"));
    }
}

TEST_F(Pipewire, TwoReadersShareItAndAFrozenOneStopsNoOtherOutput) {
    const Running server = serve("f.ppm -o tap.y4m");
    const Running reader = launch(
        "gst-launch-1.0 -q pipewiresrc target-object=gobo ! video/x-raw ! filesink location=first.raw");
    ASSERT_EVENTUALLY(std::filesystem::exists(folder / "first.raw") &&
                      std::filesystem::file_size(folder / "first.raw") > 0);
    EXPECT_TRUE(read("").shows_f());
    reader->signal(SIGSTOP);
    EXPECT_TRUE(tap_goes_on() && tap_goes_on());
    reader->signal(SIGKILL);
    reader->wait();
    EXPECT_TRUE(read("").shows_f());
    stats_of(server);
}

TEST_F(Pipewire, ASlowReaderDoesNotSlowAnother) {
    const Running server = serve("--size 160x96");
    const std::string reader = "gst-launch-1.0 -q pipewiresrc target-object=gobo ! video/x-raw ! ";
    const Running slow =
        launch(reader + "identity sleep-time=1000000 ! filesink buffer-mode=2 location=slow.raw");
    const auto frames_in = [&](const char* name) {
        std::error_code missing;
        const auto size = std::filesystem::file_size(folder / name, missing);
        return missing ? 0 : size / (160 * 96 * 3 / 2);
    };
    ASSERT_EVENTUALLY(frames_in("slow.raw") > 0);
    const Running quick = launch(reader + "filesink sync=false location=quick.raw");
    ASSERT_EVENTUALLY(frames_in("quick.raw") >= 60);
    EXPECT_LT(frames_in("slow.raw"), 20);

    // What a killed reader held is never given back.
    slow->signal(SIGKILL);
    const Running next =
        launch(reader + "identity sleep-time=3000000 ! filesink buffer-mode=2 location=next.raw");
    ASSERT_EVENTUALLY(frames_in("next.raw") > 0);
    const auto before = frames_in("quick.raw");
    ASSERT_EVENTUALLY(frames_in("quick.raw") >= before + 60);
}

/// The real portal, with a node of Gobo's in the place of a compositor's.
class Wayland : public Pipewire {
protected:
    void start_portal(const std::string& screen) {
        set_variable("WAYLAND_DISPLAY", "wayland-none");
        portal = launch(GOBO_PORTAL " " + screen);
        ASSERT_EVENTUALLY(has_said(portal, "Ready")) << portal->errors();
    }

    ~Wayland() override {
        if (portal) portal->stop();
    }

    Running portal;
};

TEST_F(Wayland, TheScreenIsWhatTheUserSharesAndTheyAreAskedOnce) {
    const Running other = serve("--size 160x96", "another");
    Running compositor = serve("f.ppm", "monitor");
    start_portal(nlohmann::json::parse(tool("pw-dump monitor")).at(0).at("id").dump());
    const Running reader = start("run screen -o tap.y4m --stats -");
    ASSERT_EVENTUALLY(tapped().shows_f()) << reader->errors();
    compositor.reset();
    ASSERT_EVENTUALLY(has_said(reader, "holding the last picture"));
    ASSERT_TRUE(tap_goes_on() && tap_goes_on());
    EXPECT_TRUE(tapped().shows_f());
    EXPECT_EQ(std::ranges::count(split(portal->errors(), '\n'), "Start"), 1);
    stats_of(reader);
}

TEST_F(Wayland, ARefusalIsAnErrorAndListingAsksNothing) {
    start_portal("refuse");
    EXPECT_THAT(ok("devices"), HasSubstr("The desktop asks"));
    EXPECT_FALSE(has_said(portal, "CreateSession"));
    EXPECT_THAT(gobo("run screen -o null").err, HasSubstr("the screen was not shared"));
    set_variable("DBUS_SESSION_BUS_ADDRESS", ("unix:path=" + home / "none").c_str());
    EXPECT_THAT(gobo("run screen -o null").err, HasSubstr("install xdg-desktop-portal"));
}

TEST_F(Pipewire, DevicesListsTheNodeAndItsNameCannotBeTakenTwice) {
    const Running server = serve("f.ppm --fps 25", "stage");
    const nlohmann::json nodes = nlohmann::json::parse(ok("devices --json"))["pipewire"];
    const auto node =
        std::ranges::find_if(nodes, [](const nlohmann::json& entry) { return entry["name"] == "stage"; });
    ASSERT_NE(node, nodes.end());
    EXPECT_EQ((*node)["modes"][0],
              nlohmann::json({{"format", "i420"}, {"width", 160}, {"height", 96}, {"fps", 25}}));
    EXPECT_THAT(ok("doctor"), testing::ContainsRegex("ok +PipeWire"));
    EXPECT_THAT(gobo("run demo -o pipewire:stage").err, HasSubstr("already"));
    EXPECT_THAT(gobo("run pipewire:stge -o null").err, HasSubstr("did you mean 'stage'"));
}

TEST_F(Pipewire, AnInputWaitsForItsOwnNodeAndKeepsItsSize) {
    const Running other = serve("--size 160x96", "other");
    Running source = serve("f.ppm", "stage");
    const Running reader = start("run pipewire:stage -o tap.y4m --stats -");
    ASSERT_EVENTUALLY(tapped().shows_f()) << reader->errors();

    source.reset();
    ASSERT_EVENTUALLY(has_said(reader, "holding the last picture"));
    ASSERT_TRUE(tap_goes_on());
    EXPECT_TRUE(tapped().shows_f());

    source = serve("f.ppm --size 320x192 --mirror", "stage");
    ASSERT_EVENTUALLY(tapped().shows(0.7, 0.8, red)) << reader->errors();
    EXPECT_EQ(tapped().size, (Size{160, 96}));
    EXPECT_EQ(stats_of(reader)["reconnects"], 1);
}

TEST_F(Pipewire, TheNodeComesBackWithTheDaemon) {
    const Running server = serve("f.ppm");
    manager.reset();
    daemon.reset();
    ASSERT_EVENTUALLY(has_said(server, "trying again"));
    EXPECT_THAT(gobo("run demo -o pipewire").err, HasSubstr("systemctl --user start pipewire"));
    start_daemons();
    ASSERT_EVENTUALLY(lists("Node", "gobo"));
    EXPECT_TRUE(read("").shows_f());
    stats_of(server);
}

TEST_F(Pipewire, OnDemandTheInputIsOpenOnlyWhileItIsRead) {
    const Running source = serve("f.ppm", "stage");
    const Running server = serve("pipewire:stage --on-demand");
    for (int round = 0; round < 2; ++round) {
        ASSERT_EVENTUALLY(!lists("Node", "gobo-input"));
        ASSERT_EVENTUALLY(read("", {160, 96}, 15).shows_f());
    }
    EXPECT_EQ(server->errors(), "");
}

TEST_F(Pipewire, TheStudioListsNodesAndSwitchesItsOwnOnAndOff) {
    constexpr auto node = StudioRig::Output::shared;
    const Running server = serve("f.ppm", "other");
    StudioRig rig(folder, {.effects = {{"invert", {}, false}}});
    ASSERT_TRUE(rig.until([&] {
        return std::ranges::count(rig.devices(), "pipewire:other", &studio::SourceDevice::input) == 1;
    }));
    rig.open_source("pipewire:other");
    ASSERT_TRUE(rig.settles() && rig.until([&] { return rig.status().output.format.size == Size{160, 96}; }));
    for (int round = 0; round < 2; ++round) {
        ASSERT_TRUE(rig.turns(node, true));
        ASSERT_EVENTUALLY(lists("Node", "gobo"));
        EXPECT_TRUE(read("").shows_f());
        EXPECT_EQ(rig.command(), "gobo run pipewire:other -o pipewire");
        ASSERT_TRUE(rig.turns(node, false));
        ASSERT_EVENTUALLY(!lists("Node", "gobo"));
    }
}

}  // namespace
}  // namespace gobo::test
