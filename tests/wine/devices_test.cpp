#include <csignal>

#include "wine.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;

class WineDevices : public Wine {
protected:
    nlohmann::json devices() { return nlohmann::json::parse(zip("devices --json")); }
    bool is_sending() { return !devices()["spout"].empty(); }
    bool is_feeding() { return devices()["virtual_cameras"][0]["free"] == false; }

    /// Every pixel differs from its neighbours, in alpha too.
    void draw_noise(const std::string& name, const std::string& format) {
        tool("ffmpeg -v error -f lavfi -i color=gray:322x182,format=" + format +
             ",noise=alls=100 -frames:v 1 " + name);
    }

    /// The third frame, from a Windows FFmpeg, as it comes.
    std::string captured(const std::string& options) {
        const std::string bytes =
            finished(start_exe(std::getenv("GOBO_WINDOWS_FFMPEG"), "-v error -f dshow " + options,
                               {"-i", "video=Gobo Camera", "-frames:v", "3", "-vsync", "0", "-c:v",
                                "rawvideo", "-f", "rawvideo", "-"}));
        return bytes.substr(bytes.size() / 3 * 2);
    }
};

TEST_F(WineDevices, OneGoboSendsExactPixelsWithAlphaToAnotherThroughSpout) {
    draw_noise("sent.png", "gbrap");
    const Running receiver = start_doubled("run spout:Game --fps 15 --frames 15 -o f%d.png");
    ASSERT_EVENTUALLY(has_said(receiver, "waiting for the Spout sender 'Game'"));
    const Running sender = start_doubled("run sent.png -o spout:Game");
    finished(receiver);
    EXPECT_EQ(mean_difference(pixels_of("f15.png"), pixels_of("sent.png")), 0);

    EXPECT_EQ(devices()["spout"][0]["name"], "Game");
    EXPECT_THAT(zip("devices"), HasSubstr("Spout senders (spout:NAME)\n  Game  322x182  Z:"));
    // Wine's own Direct3D cannot open the handle, as a second GPU cannot.
    const Outcome apart = start_zip("run spout -o black.png")->wait();
    EXPECT_EQ(apart.status, 1);
    EXPECT_THAT(apart.err, HasSubstr("give that program and Gobo the same GPU"));
    EXPECT_FALSE(exists("black.png"));

    EXPECT_EQ(sender->stop().status, 0);
    EXPECT_FALSE(is_sending());
}

TEST_F(WineDevices, TheOutputsGoOnWhileASenderCrashesAndComesBackAtAnotherSize) {
    draw_f({160, 96});
    Running game = start_doubled("run f.ppm -o spout:Game");
    const Running deferred = start_doubled("run spout --fps 15 -o spout:Gobo -o vcam -o tap.y4m --stats -");
    ASSERT_EVENTUALLY(tapped().shows_f()) << deferred->errors();
    game.reset();
    ASSERT_EVENTUALLY(has_said(deferred, "'Game' has quit; holding the last picture"));
    EXPECT_TRUE(tap_goes_on());
    EXPECT_TRUE(tapped().shows_f());

    game = start_doubled("run f.ppm --size 320x192 -e invert -o spout:Game");
    ASSERT_EVENTUALLY(tapped().shows(0.3, 0.8, {55, 215, 225})) << deferred->errors();
    EXPECT_EQ(tapped().size, (Size{160, 96}));
    EXPECT_EQ(game->errors(), "");
    EXPECT_EQ(stats_of(deferred)["reconnects"], 1);
    game->stop();
}

TEST_F(WineDevices, InteropGivesTheSamePixelsOrSaysThatItCannot) {
    draw_noise("sent.png", "gbrap");
    ok("run sent.png -e invert -o inverted.png");
    const Running game = start_doubled("run sent.png -o spout:Game");
    for (const bool offered : {true, false}) {
        set_variable("GOBO_TEST_INTEROP", offered ? "1" : nullptr);
        const Running deferred =
            start_doubled("run spout:Game --fps 15 -e invert --backend gl -o spout:Gobo --spout-interop");
        finished(start_doubled("run spout:Gobo --fps 15 --frames 15 -y -o f%d.png"));
        EXPECT_EQ(mean_difference(pixels_of("f15.png"), pixels_of("inverted.png")), 0);
        const Outcome outcome = deferred->stop();
        EXPECT_EQ(outcome.status, 0);
        // Once for each end.
        EXPECT_THAT(
            split(outcome.err, '\n'),
            testing::Contains(HasSubstr(offered ? "linked to OpenGL" : "has no WGL_NV_DX_interop")).Times(2));
        EXPECT_EQ(outcome.err.find("does not work here") == std::string::npos, offered);
    }
    game->stop();
}

TEST_F(WineDevices, FfmpegAndGoboBothCaptureExactFramesFromGoboCamera) {
    draw_noise("sent.png", "gbrp");
    Running feeder = start_zip("run sent.png -o vcam");
    ASSERT_EVENTUALLY(is_feeding());
    EXPECT_EQ(
        mean_difference(captured("-video_size 322x182 -pixel_format bgr0"), pixels_of("sent.png", "bgra")),
        0);
    EXPECT_EQ(captured("-video_size 1920x1080 -pixel_format nv12").size(), 1920U * 1080 * 3 / 2);
    feeder->stop();

    // At this size, it is taken to be BT.601.
    draw_noise("sent.y4m", "yuv420p");
    feeder = start_zip("run sent.y4m --loop -o vcam");
    ASSERT_EVENTUALLY(is_feeding());
    const Running second = start_zip("run camera --size 322x182 -o tap.y4m");
    ASSERT_EVENTUALLY(tapped_frames() > 0) << second->errors();
    for (const std::string format : {"yuv420p", "nv12"})
        EXPECT_EQ(mean_difference(captured("-video_size 322x182 -pixel_format " + format),
                                  pixels_of("sent.y4m", format)),
                  0)
            << format;
    EXPECT_EQ(second->stop().status, 0);
    EXPECT_TRUE(pixels_of("tap.y4m", "yuv420p").ends_with(pixels_of("sent.y4m", "yuv420p")));
    feeder->stop();
}

TEST_F(WineDevices, AReaderOutlivesGoboAndOnDemandWaitsForOne) {
    draw_f({320, 240});
    const Running reader = start_zip("run camera:gobo --size 320x240 -o tap.y4m");
    const auto sees_standby = [&] { return tapped().shows(0.525, 0.45, {0xff, 0xb4, 0x54}); };
    for (const int signal : {SIGINT, SIGKILL, SIGINT}) {
        ASSERT_EVENTUALLY(sees_standby()) << reader->errors();
        const Running feeder = start_zip("run f.ppm -o vcam");
        ASSERT_EVENTUALLY(tapped().shows_f()) << feeder->errors();
        feeder->signal(signal);
        feeder->wait();
    }
    reader->stop();

    const Running idle = start_zip("run screen --on-demand -o vcam --stats -");
    ASSERT_EVENTUALLY(is_feeding());
    EXPECT_EQ(stats_of(idle)["frames_in"], 0);
}

TEST_F(WineDevices, TheCameraIsUninstalledAndInstalledAgainWhileInUse) {
    const std::string installed = in("WINEPREFIX", "drive_c/Program Files/Gobo Camera/gobo-camera-");
    const Running reader = start_zip("run camera --size 320x240 -o tap.y4m");
    ASSERT_EVENTUALLY(tapped_frames() > 0);
    for (int twice = 0; twice < 2; ++twice) EXPECT_EQ(zip("vcam uninstall"), "Gobo Camera is removed.\n");
    EXPECT_FALSE(std::filesystem::exists(installed + "64.dll"));
    EXPECT_TRUE(devices()["virtual_cameras"].empty());
    EXPECT_THAT(start_zip("run demo -o vcam")->wait().err,
                HasSubstr("install it with: .\\gobo vcam install"));

    const Outcome outcome = start_zip("vcam install")->wait();
    EXPECT_EQ(outcome.status, 0);
    const bool has_32_bits =
        std::filesystem::exists(in("WINEPREFIX", "drive_c/windows/syswow64/regsvr32.exe"));
    EXPECT_EQ(outcome.err.find("only 64-bit") == std::string::npos, has_32_bits) << outcome.err;
    EXPECT_TRUE(std::filesystem::exists(installed + "32.dll"));
    EXPECT_EQ(devices()["virtual_cameras"][0]["name"], "Gobo Camera");
    EXPECT_TRUE(tap_goes_on());
}

}  // namespace
}  // namespace gobo::test
