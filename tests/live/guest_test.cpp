// These run inside vm-run.sh's machine, against the kernel's own drivers.

#include <fmt/core.h>

#include <csignal>

#include "midi_keyboard.hpp"
#include "on_air.hpp"
#include "studio_rig.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;

constexpr Rgba pure_red{255, 0, 0};
constexpr Rgba pure_green{0, 255, 0};
constexpr Rgba pure_blue{0, 0, 255};
constexpr const char* modprobe = "sudo modprobe v4l2loopback exclusive_caps=1 card_label=Gobo";

class Guest : public OnAir {
protected:
    void SetUp() override {
        ASSERT_TRUE(std::filesystem::exists("/run/modules/vivid.ko")) << "run this through vm-run.sh";
        unload("vivid");
        unload("v4l2loopback");
    }

    static bool unload(const std::string& module) { return run({"busybox", "rmmod", module}).status == 0; }

    /// Two cameras of one model, with these numbers.
    void plug_in(const std::string& numbers) {
        tool(
            "busybox insmod /run/modules/vivid.ko n_devs=2 node_types=1,1 num_inputs=1,1 input_types=0,0 "
            "vid_cap_nr=" +
            numbers);
    }

    void control(int number, const std::string& settings) {
        tool(fmt::format("v4l2-ctl -d {} -c {}", number, settings));
    }
    void paint(int number, Rgba color) {
        control(number,
                fmt::format("osd_text_mode=2,test_pattern={}", 7 + color.g / 255 + 2 * color.b / 255));
    }

    static bool holds(const Running& program, const std::string& device) {
        std::error_code closed;
        for (const auto& entry :
             std::filesystem::directory_iterator(fmt::format("/proc/{}/fd", program->pid()))) {
            if (std::filesystem::read_symlink(entry, closed) == device) return true;
        }
        return false;
    }
};

using Camera = Guest;
using Sequencer = Guest;

TEST_F(Sequencer, AControllerOnAlsaComesGoesAndMovesAParameter) {
    draw_f({32, 16});
    const Running live = start("run f.ppm --fps 15 --midi -e sobel paper=000..f00:cc:21 gain=0 -o tap.y4m");
    ASSERT_EVENTUALLY(has_said(live, "no MIDI port yet")) << live->errors();
    std::optional<MidiKeyboard> keys(std::in_place, GOBO_MIDI_KEYBOARD, "Keys");
    const auto sets = [&](const char* message, Rgba color) {
        return eventually([&] { return keys->play(message) && tapped().shows(0.5, 0.5, color); });
    };
    ASSERT_TRUE(sets("b0 15 7f", pure_red)) << live->errors();

    // It comes back under the same name and number, with no listing between.
    live->signal(SIGSTOP);
    keys.emplace(GOBO_MIDI_KEYBOARD, "Keys");
    ASSERT_EVENTUALLY(ok("devices").find("Keys:out") != std::string::npos);
    live->signal(SIGCONT);
    ASSERT_TRUE(sets("b0 15 00", black)) << live->errors();
    EXPECT_TRUE(has_said(live, "has gone"));
    EXPECT_EQ(live->stop().status, 0);
}

TEST_F(Camera, ListsItsModesAndGivesTrueColoursInEachEncoding) {
    EXPECT_THAT(gobo("run camera -o null").err, HasSubstr("there is no camera"));
    plug_in("0,1");
    const nlohmann::json cameras = nlohmann::json::parse(ok("devices --json"))["cameras"];
    ASSERT_EQ(cameras.size(), 2);
    EXPECT_EQ(cameras[1]["path"], "/dev/video1");
    EXPECT_THAT(cameras[1]["modes"],
                testing::Contains(
                    nlohmann::json({{"format", "yuyv"}, {"width", 640}, {"height", 360}, {"fps", 30}})));

    for (const char* encoding : {"y_cbcr_encoding=1,quantization=2", "y_cbcr_encoding=2,quantization=1"}) {
        control(0, fmt::format("osd_text_mode=2,test_pattern=0,{}", encoding));
        EXPECT_THAT(ok("run camera --size 320x180 --fps 15 --explain -y -o bars.png"),
                    HasSubstr("320x180 i420 15 fps"));
        const Shot bars = shot("-i bars.png");
        EXPECT_TRUE(bars.shows(1.5 / 8, 0.5, {191, 191, 0}, 3) && bars.shows(3.5 / 8, 0.5, {0, 191, 0}, 3) &&
                    bars.shows(6.5 / 8, 0.5, {0, 0, 191}, 3))
            << encoding;
    }
    EXPECT_THAT(gobo("run camera:vivid -o null").err, HasSubstr("more than one"));
}

TEST_F(Camera, TheStudioListsBothAndOpensOneOnlyWhenAsked) {
    plug_in("0,1");
    paint(0, pure_red);
    paint(1, pure_blue);
    write_file(folder / "black.pgm", std::string("P5 1 1 255 ") + '\0');
    const auto is_free = [&] {
        return gobo("run /dev/video1 --size 320x180 --frames 1 -o null").status == 0;
    };
    StudioRig rig(folder,
                  {.input = folder / "black.pgm", .effects = {{"sobel", {}, false}}, .size = Size{320, 180}});
    ASSERT_TRUE(rig.until([&] { return rig.devices().size() == 2; }));
    EXPECT_TRUE(is_free());
    rig.open_source(rig.devices()[1].input);
    ASSERT_TRUE(rig.shows(pure_blue, 12) && rig.settles()) << rig.said();
    EXPECT_FALSE(is_free());

    // The same camera must be let go before it can be opened in another way.
    rig.player.open({rig.devices()[1].input, Size{320, 180}, true});
    ASSERT_TRUE(rig.settles());
    EXPECT_TRUE(rig.player.playing()->mirror) << rig.said();
    rig.open_source(rig.devices()[0].input);
    ASSERT_TRUE(rig.shows(pure_red, 12)) << rig.said();
    ASSERT_EVENTUALLY(is_free());
}

TEST_F(Camera, OneThatIsBusyOrForbiddenSaysWhatToDo) {
    plug_in("0,1");
    const Running first = start("run /dev/video0 --size 320x180 --fps 10 -o tap.y4m");
    ASSERT_EVENTUALLY(tapped_frames() > 0);
    EXPECT_THAT(gobo("run camera -o null").err, HasSubstr("in use by another program"));

    // The program may lie in a folder that only root can enter.
    std::filesystem::copy_file(GOBO_PROGRAM, "/run/gobo");
    const Outcome outcome =
        run(split("setpriv --reuid=1000 --regid=1000 --clear-groups /run/gobo run camera -o null", ' '));
    EXPECT_THAT(outcome.err, HasSubstr("usermod -aG video"));
}

TEST_F(Camera, OneThatFreezesOrIsUnpluggedResumesAndNoOtherTakesItsPlace) {
    plug_in("0,1");
    paint(0, pure_red);
    paint(1, pure_blue);
    const Running show = start("run camera:/dev/video0 --size 320x180 --fps 10 -o tap.y4m --stats -");
    ASSERT_EVENTUALLY(tapped().shows(0.5, 0.5, pure_red)) << show->errors();

    control(0, "percentage_of_dropped_buffers=100");
    ASSERT_EVENTUALLY(has_said(show, "no picture for 3 s"));
    ASSERT_TRUE(tap_goes_on());
    EXPECT_TRUE(tapped().shows(0.5, 0.5, pure_red));
    paint(0, pure_green);
    control(0, "percentage_of_dropped_buffers=0");
    ASSERT_EVENTUALLY(tapped().shows(0.5, 0.5, pure_green));

    // vivid plugs itself in again as soon as nobody has it open. Without their nodes, neither can be opened.
    std::filesystem::rename("/dev/video0", "/dev/unplugged");
    std::filesystem::remove("/dev/video1");
    run(split("v4l2-ctl -d /dev/unplugged -c disconnect=1", ' '));
    ASSERT_EVENTUALLY(has_said(show, "unplugged")) << show->errors();
    ASSERT_EVENTUALLY(run({"busybox", "rmmod", "vivid"}).status == 0);
    ASSERT_TRUE(tap_goes_on());
    EXPECT_TRUE(tapped().shows(0.5, 0.5, pure_green));

    show->signal(SIGSTOP);
    plug_in("1,0");
    paint(1, pure_red);
    paint(0, pure_blue);
    show->signal(SIGCONT);
    ASSERT_EVENTUALLY(tapped().shows(0.5, 0.5, pure_red)) << show->errors();
    EXPECT_TRUE(holds(show, "/dev/video1"));
    EXPECT_GE(stats_of(show)["reconnects"], 2);
}

class Vcam : public Guest, public testing::WithParamInterface<std::string> {
protected:
    void load(const std::string& options = "exclusive_caps=1") {
        tool(fmt::format("busybox insmod /run/modules/v4l2loopback-{}.ko video_nr=10 card_label=Gobo {}",
                         GetParam(), options));
    }

    bool is_listed() {
        const std::string about = tool("v4l2-ctl -d 10 --info");
        return about.find("Video Capture") != std::string::npos &&
               about.find("Video Output") == std::string::npos;
    }

    Running feed(const std::string& arguments) {
        Running feeder = start("run " + arguments + " --fps 10 -o vcam --stats -");
        EXPECT_TRUE(eventually([&] { return is_listed(); })) << feeder->errors();
        return feeder;
    }

    Shot watch() { return shot("-f v4l2 -i /dev/video10 -ss 0.3"); }
};

TEST_P(Vcam, TheStudiosSwitchShowsTheRemedyAndThenWorksEachTime) {
    constexpr auto vcam = StudioRig::Output::vcam;
    draw_f();
    StudioRig rig(folder, {.input = folder / "f.ppm", .effects = {{"sobel", {}, false}}});
    rig.outputs.set(vcam, true);
    ASSERT_TRUE(rig.until([&] { return !rig.outputs.is_busy(); }));
    EXPECT_THAT(rig.outputs.output(vcam).fault, HasSubstr(modprobe));
    load();
    for (int round = 0; round < 2; ++round) {
        ASSERT_TRUE(rig.turns(vcam, true));
        EXPECT_TRUE(watch().shows_f());
        ASSERT_TRUE(rig.turns(vcam, false));
        EXPECT_FALSE(is_listed());
    }
}

TEST_P(Vcam, WithoutAUsableDeviceTheMessageHasTheCommands) {
    const Outcome none = gobo("run demo -o vcam");
    EXPECT_EQ(none.status, 1);
    EXPECT_THAT(none.err, HasSubstr(modprobe));
    load("exclusive_caps=0");
    const std::string again = std::string("sudo modprobe -r v4l2loopback && ") + modprobe;
    EXPECT_THAT(gobo("run --size 64x64 --frames 1 -o vcam").err, HasSubstr(again));
    EXPECT_THAT(ok("doctor"), HasSubstr(again));
}

TEST_P(Vcam, StartsAgainAndAgainEvenAfterBeingKilled) {
    load();
    for (const Size size : {Size{160, 96}, {323, 181}, {160, 96}}) {
        draw_f(size);
        const Running feeder = feed("f.ppm");
        ASSERT_EVENTUALLY(watch().shows_f(4)) << feeder->errors();
        EXPECT_THAT(tool("v4l2-ctl -d 10 -V -P"),
                    testing::AllOf(HasSubstr(fmt::format("{}/{}", size.width & ~1, size.height & ~1)),
                                   HasSubstr("YUYV"), HasSubstr("10.000")));
        EXPECT_EQ(feeder->errors(), "");
        if (size.width == 160) stats_of(feeder);
    }
}

TEST_P(Vcam, ItsColoursCanBeThoseThatObsAssumes) {
    load();
    draw_f();
    const auto suits_obs = [&] {
        return shot("-f v4l2 -i /dev/video10 -ss 0.3 -vf scale=in_color_matrix=bt709:flags=accurate_rnd")
            .shows_f(4);
    };
    const Running feeder = feed("f.ppm --matrix bt709");
    ASSERT_EVENTUALLY(suits_obs());
    stats_of(feeder);

    constexpr auto vcam = StudioRig::Output::vcam;
    StudioRig rig(folder, {.input = folder / "f.ppm", .effects = {{"sobel", {}, false}}});
    ASSERT_TRUE(rig.turns(vcam, true));
    EXPECT_FALSE(suits_obs());
    rig.outputs.set_vcam_for_obs(true);
    ASSERT_TRUE(rig.turns(vcam, true));
    EXPECT_TRUE(suits_obs());
    EXPECT_THAT(rig.command(), HasSubstr("--matrix bt709 -o vcam"));
}

TEST_P(Vcam, RefusesASecondWriterAndFitsAReaderThatStayedAttached) {
    load();
    draw_f();
    Running feeder = feed("--size 160x96");
    EXPECT_THAT(gobo("run demo -o vcam").err, HasSubstr("another program is feeding"));
    const Running reader = start("run camera:Gobo -o tap.y4m");
    ASSERT_EVENTUALLY(tapped_frames() > 0) << reader->errors();
    reader->signal(SIGSTOP);
    stats_of(feeder);
    feeder = feed("f.ppm --size 320x192");
    reader->signal(SIGCONT);
    ASSERT_EVENTUALLY(tapped().shows_f()) << feeder->errors() << reader->errors();
    EXPECT_THAT(feeder->errors(), HasSubstr("stays at 160x96"));
}

TEST_P(Vcam, AnMjpegCameraIsDecoded) {
    load();
    draw_f();
    const Running feeder = launch(
        "ffmpeg -v error -re -loop 1 -framerate 5 -i f.ppm -c:v mjpeg -q:v 1 -pix_fmt yuvj422p -f v4l2 "
        "/dev/video10");
    ASSERT_EVENTUALLY(is_listed()) << feeder->errors();
    EXPECT_THAT(ok("run camera:gobo --explain -o got.png"), HasSubstr("160x96 mjpeg"));
    EXPECT_TRUE(shot("-i got.png").shows_f(5));
}

TEST_P(Vcam, OnDemandTheCameraIsClosedWhereTheDriverCanTell) {
    load();
    plug_in("0,1");
    paint(0, pure_red);
    const Running feeder = feed("camera --size 320x180 --on-demand -e ascii ramp=█ edges=off");
    for (int round = 0; round < 2; ++round) {
        if (GetParam() == "0.12") {
            ASSERT_EVENTUALLY(has_said(feeder, "--on-demand keeps the input open"));
        } else {
            ASSERT_EVENTUALLY(!holds(feeder, "/dev/video0"));
        }
        ASSERT_EVENTUALLY(watch().shows(0.5, 0.5, pure_red, 30)) << feeder->errors();
    }
    stats_of(feeder);
}

INSTANTIATE_TEST_SUITE_P(Loopback12, Vcam, testing::Values("0.12"));
INSTANTIATE_TEST_SUITE_P(Loopback15, Vcam, testing::Values("0.15"));

}  // namespace
}  // namespace gobo::test
