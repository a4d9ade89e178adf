#include <csignal>

#include "loopback.hpp"
#include "on_air.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;

class LiveFile : public OnAir {
protected:
    /// --osc is the one way to make a run live that needs no device.
    std::string live = " --osc " + free_port(SOCK_DGRAM);

    void make_clip(const std::string& name) {
        tool("ffmpeg -v error -f lavfi -i testsrc2=s=160x96:r=25 -f lavfi -i sine=r=48000 -t 0.8 " + name);
    }

    double seconds_in(const std::string& name, const std::string& stream) {
        const std::string bytes =
            tool("ffmpeg -v error -i " + name +
                 (stream == "a" ? " -ac 1 -ar 8000 -f u8 -" : " -s 20x16 -r 25 -pix_fmt gray -f rawvideo -"));
        return static_cast<double>(bytes.size()) / 8000;
    }
};

TEST_F(LiveFile, ARecordingPlaysAfterKill9) {
    make_clip("clip.mp4");
    const Running recorder =
        start("run clip.mp4 --loop -o a.mp4 -o a.mov -o a.mkv -o a.webm -o tap.y4m" + live);
    ASSERT_EVENTUALLY(tapped_frames() >= 100) << recorder->errors();
    recorder->signal(SIGKILL);
    recorder->wait();
    for (const char* name : {"a.mp4", "a.mov", "a.mkv", "a.webm"}) {
        EXPECT_GE(seconds_in(name, "v"), 2) << name;
        EXPECT_GE(seconds_in(name, "a"), 2) << name;
    }
    EXPECT_THAT(folder.names(),
                testing::ElementsAre("a.mkv", "a.mov", "a.mp4", "a.webm", "clip.mp4", "tap.y4m"));
}

TEST_F(LiveFile, AFileIsPlayedOnceByTheClock) {
    make_clip("clip.mp4");
    const nlohmann::json stats = nlohmann::json::parse(ok("run clip.mp4 -o a.mkv --stats -" + live));
    EXPECT_EQ(stats["frames_in"], 20);
    EXPECT_GE(stats["seconds"], 0.76);
    EXPECT_GT(frames_in("a.mkv"), 0);
}

TEST_F(LiveFile, AFailedStartLeavesAnOldRecordingAlone) {
    write_file(folder / "a.mp4", "old");
    EXPECT_EQ(gobo("run missing.mp4 -y -o a.mp4" + live).status, 1);
    EXPECT_EQ(gobo("run demo -o a.mp4" + live).status, 1);
    EXPECT_EQ(read_file(folder / "a.mp4"), "old");
}

TEST_F(LiveFile, ALoopRepeatsEveryFrameAndKeepsTheSoundInStep) {
    for (const std::string name : {"clip.mp4", "clip.mkv"}) {
        make_clip(name);
        ok("run " + name + " --loop --duration 16 -y -o a.mp4 -o a.y4m");
        const std::string once = tool("ffmpeg -v error -i " + name + " -vsync passthrough -f rawvideo -");
        std::string repeated;
        for (int pass = 0; pass < 20; ++pass) repeated += once;
        EXPECT_TRUE(tool("ffmpeg -v error -i a.y4m -f rawvideo -") == repeated) << name;
        EXPECT_NEAR(seconds_in("a.mp4", "a"), 16, 0.05) << name;
        const Outcome level = run(split("ffmpeg -sseof -1 -i a.mp4 -af volumedetect -f null -", ' '), here);
        EXPECT_THAT(level.err, HasSubstr("mean_volume: -21.")) << name;
    }
}

TEST_F(LiveFile, EachPassOfALoopHasItsOwnSoundWhetherThatIsLongerOrShorter) {
    for (const std::string name : {"3.mp4", "1.2.mkv", "0.6.mov"}) {
        tool(
            "ffmpeg -v error -f lavfi -i testsrc2=s=64x64:r=25:d=1 -f lavfi -i "
            "aevalsrc=sin(2500*t)*lt(t\\,0.25):d=" +
            name.substr(0, name.size() - 4) + " " + name);
        ok("run " + name + " --loop --duration 4 -y -o a.mp4");
        const std::string samples = tool("ffmpeg -v error -i a.mp4 -ac 1 -ar 8000 -f u8 -");
        const auto peak_at = [&](int start) {
            const std::string part = samples.substr(start, 400);
            return std::ranges::max(std::vector<std::uint8_t>(part.begin(), part.end())) - 128;
        };
        for (int pass = 0; pass < 4; ++pass) {
            EXPECT_GT(peak_at(8000 * pass + 600), 64) << name << " " << pass;
            EXPECT_LT(peak_at(8000 * pass + 3200), 8) << name << " " << pass;
        }
    }
}

TEST_F(LiveFile, MirrorActsBeforeTheEffectsSoGlyphsStayReadable) {
    draw_f();
    tool("ffmpeg -v error -i f.ppm -vf hflip flipped.ppm");
    ok("run f.ppm --mirror -e ascii ramp=.F -o mirrored.png" + live);
    ok("run flipped.ppm -e ascii ramp=.F -o expected.png");
    ok("run f.ppm -o plain.png" + live);
    EXPECT_TRUE(shot("-i plain.png").shows_f(0));
    EXPECT_TRUE(shot("-i mirrored.png").bytes == shot("-i expected.png").bytes);
}

TEST_F(LiveFile, WhatMakesNoSenseLiveIsRefusedAsWrongUsage) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"run camera --loop -o null", "--loop repeats a file"},
        {"run screen --start 5 -o null", "no past"},
        {"run - --loop -o null", "only once"},
        {"run a.mp4 --loop -o b.mp4", "would never end"},
        {"run demo --on-demand -o null", "-o vcam"},
        {"run demo -o pipewire -o pipewire", "twice"},
        {"run demo --crf 20 -o pipewire", "--crf means nothing"},
        {"run demo --bitrate 6 -o a.mp4", "such as 6M"},
        {"run demo -o camera", "-o vcam"},
        {"run vcam", "is an output"},
        {"run Camera:Front", "did you mean 'camera:Front'?"},
        {"run demo --matrix bt709 -o a.mp4", "for -o vcam"},
        {"run DEMO -o null", "did you mean 'demo'?"},
        {"run demo --nearest -o null", "give that too"},
        {"run demo -o ftp://127.0.0.1/a.mp4", "use rtmp"},
        {"run demo --osc 70000", "from 1 to 65535"}};
    for (const auto& [arguments, cause] : cases) {
        const Outcome outcome = gobo(arguments);
        EXPECT_EQ(outcome.status, 2) << arguments;
        EXPECT_THAT(outcome.err, HasSubstr(cause)) << arguments;
    }
    EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST_F(LiveFile, ASlowEffectDoesNotMakeAClipLonger) {
    ok("run demo --size 320x180 --frames 3 -o short.y4m");
    const std::string stats =
        ok("run short.y4m -e skin light_orbit=40 -o null --stats - --osc " + free_port(SOCK_DGRAM));
    EXPECT_LE(nlohmann::json::parse(stats)["frames_out"], 3);
}

}  // namespace
}  // namespace gobo::test
