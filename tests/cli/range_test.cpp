// A range of a file against the same frames of a whole run.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "program.hpp"

namespace gobo::test {
namespace {

class Ranges : public Cli {
protected:
    /// A hash of each frame's pixels.
    std::vector<std::size_t> frames_of(const std::string& input, const std::string& options) {
        ok("run -q --stats stats.json -y -o out%03d.png " + options, {input});
        std::vector<std::size_t> frames;
        for (const std::string& name : folder.names()) {
            if (!name.starts_with("out")) continue;
            frames.push_back(std::hash<std::string>()(read_file(folder / name)));
            std::filesystem::remove(folder / name);
        }
        return frames;
    }

    double start() const { return nlohmann::json::parse(read_file(folder / "stats.json")).at("start"); }
};

TEST_F(Ranges, JoinUpToTheFramesOfAWholeRun) {
    const std::vector<std::pair<std::string, std::string>> jobs{
        {"plain.mp4", "-e horror --seed 3"},
        {"plain.mp4", "-e ascii hysteresis=off autolight=0 --fps 24"},
        {"plain.mp4", "--fps 15"},
        {"plain.mp4", "--fps 50"},
        {"interlaced_tff.ts", "-e sobel stable=off autolight=0"},
        {"interlaced_tff.ts", "--fps 12"},
        {"start_600s.ts", "--fps 20"},
        {"vfr.mp4", "--fps 25"},
        {"video_starts_late.mkv", "--fps 24 --mute"}};
    for (const auto& [name, effects] : jobs) {
        SCOPED_TRACE(fmt::format("{} {}", name, effects));
        const std::string options = effects + " --size 96x54 ";
        const std::vector<std::size_t> whole = frames_of(awkward(name), options);
        std::vector<std::size_t> joined;
        for (const char* range : {"--duration 0.61", "--start 0.61 --duration 0.19", "--start 0.8"})
            std::ranges::copy(frames_of(awkward(name), options + range), std::back_inserter(joined));
        EXPECT_EQ(joined, whole);
    }
}

TEST_F(Ranges, AnyFrameOfADeinterlacedFileIsAsInAWholeRun) {
    // The key frames' neighbours lie in the group before.
    output_of({"ffmpeg", "-f", "lavfi", "-i", "testsrc2=96x64:50:d=0.64,interlace", "-g", "4", "-flags",
               "+ildct", "in.mp4"},
              here);
    const std::vector<std::size_t> whole = frames_of("in.mp4", "--mute");
    ASSERT_EQ(whole.size(), 16);
    for (int i = 0; i < 16; ++i) {
        EXPECT_EQ(frames_of("in.mp4", fmt::format("--start {} --frames 1", i / 25.0)), std::vector{whole[i]})
            << i;
        EXPECT_NEAR(start(), i / 25.0, 1e-9);
    }
}

TEST_F(Ranges, PrerollWarmsAnEffectThatHasMemory) {
    write_file(folder / "trail.fs", R"(/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}],
        "PASSES": [{"TARGET": "last", "PERSISTENT": true}]}*/
        void main() { gl_FragColor = vec4(max(IMG_THIS_PIXEL(inputImage).rgb, IMG_THIS_PIXEL(last).rgb - 0.25), 1); })");
    for (const auto& [effect, preroll] : {std::pair("./trail.fs", "0.2"), std::pair("dither", "1:00")}) {
        const std::string job = fmt::format("--size 160x90 -e {} ", effect);
        const std::vector<std::size_t> whole = frames_of("demo", job + "--frames 18");
        const std::vector last(whole.begin() + 15, whole.end());
        EXPECT_NE(frames_of("demo", job + "--start 0.5 --frames 3"), last) << effect;
        EXPECT_EQ(frames_of("demo", job + "--start 0.5 --frames 3 --preroll " + preroll), last) << effect;
    }
    const std::vector<std::size_t> whole = frames_of(awkward("plain.mp4"), "-e dither");
    EXPECT_EQ(frames_of(awkward("plain.mp4"), "-e dither --start 0.9 --preroll 5"),
              std::vector(whole.begin() + 27, whole.end()));
}

TEST_F(Ranges, PrerollNeedsAnInputThatCanBeReadTwice) {
    const Outcome outcome = gobo("run - --start 1 --preroll 1 -o out.mp4");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, testing::HasSubstr("not a pipe"));
}

TEST_F(Ranges, AStartAfterTheLastSlotIsNamed) {
    EXPECT_THAT(gobo("run --fps 1 --start 0.5 -o out.mp4", {awkward("plain.mp4")}).err,
                testing::HasSubstr("past its last frame at that --fps"));
}

TEST_F(Ranges, MuteLeavesTheSoundOut) {
    ok("run --mute -o out.mp4", {awkward("vfr.mp4")});
    EXPECT_EQ(output_of({"ffprobe", "-show_entries", "stream=codec_type", "-of", "csv=p=0", "out.mp4"}, here),
              "video\n");
    EXPECT_EQ(frames_in("out.mp4"), 36);
}

}  // namespace
}  // namespace gobo::test
