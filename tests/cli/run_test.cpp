// Whole runs, read back by FFmpeg's own programs.

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cmath>

#include "program.hpp"

namespace gobo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// The media layer's tests hold the same files to the table's colours, sizes and sound.
TEST_F(Cli, EveryAwkwardFileGoesThroughAsciiAsItsTableSays) {
    const std::vector<std::string> rows = split(read_file(awkward("expected.tsv")), '\n');
    ASSERT_EQ(rows.size(), 48);
    for (std::size_t i = 1; i < rows.size(); ++i) {
        std::vector<std::string> row = split(rows[i], '\t');
        // These have no frames to read, so the program gives their second of sound black ones.
        if (row[0] == "audio_only.m4a" || row[0] == "audio_with_cover.mp3")
            row = {row[0], "", "", "30-32", "", "ok"};
        SCOPED_TRACE(row[0]);
        const Outcome outcome =
            run(command("run -e ascii -o", {folder / "out.mp4", "--", row[0]}), {.folder = awkward("")});
        if (row[5].starts_with("error")) {
            EXPECT_EQ(outcome.status, 1);
            EXPECT_THAT(outcome.err, HasSubstr(row[0]));
            EXPECT_THAT(folder.names(), ElementsAre());
            continue;
        }
        ASSERT_EQ(outcome.status, row[5].starts_with("ok") ? 0 : 3) << outcome.err;
        EXPECT_EQ(outcome.err.empty(), row[5].starts_with("ok")) << outcome.err;
        const int frames = frames_in("out.mp4");
        EXPECT_GE(frames, std::stoi(split(row[3], '-').front()));
        EXPECT_LE(frames, std::stoi(split(row[3], '-').back()));
        std::filesystem::remove(folder / "out.mp4");
    }
}

TEST_F(Cli, OneRunFeedsManyOutputsAndNoneChangesAnother) {
    const std::string alone = ok("run -e ascii -o -", {awkward("plain.mp4")});
    EXPECT_EQ(ok("run -e ascii -o a.mp4 --codec vp9 --crf 40 -o b.mkv -o c.GIF -o d.png -o e.txt -o f.html "
                 "-o null -o -",
                 {awkward("plain.mp4")}),
              alone);
    for (const char* video : {"a.mp4", "b.mkv", "c.GIF"}) EXPECT_EQ(frames_in(video), 30) << video;
    EXPECT_EQ(frames_in("d.png"), 1);
    EXPECT_EQ(split(read_file(folder / "e.txt"), '\n').size(), 23);
    EXPECT_THAT(read_file(folder / "a.mp4"), HasSubstr("avc1"));
    EXPECT_THAT(read_file(folder / "b.mkv"), HasSubstr("V_VP9"));
}

TEST_F(Cli, ThreadsAndBackEndsGiveTheSameBytes) {
    const std::string job = "run demo --size 640x360 --frames 3 -e sobel -e ascii -o - ";
    const std::string expected = ok(job + "--threads 1");
    EXPECT_TRUE(ok(job + "--threads 7") == expected);
    EXPECT_TRUE(ok(job + "--backend gl") == expected);
}

TEST_F(Cli, AChainOfKernelEffectsLoadsNoOpenGl) {
    const auto libraries = [&](const std::string& backend) {
        Command words = command("run demo --size 16x16 --frames 1 -e ascii -o null --backend " + backend);
        words.insert(words.begin(), {"env", "LD_DEBUG=files"});
        return run(words).err;
    };
    EXPECT_THAT(libraries("gl"), HasSubstr("libEGL"));
    EXPECT_THAT(libraries("auto"), Not(testing::ContainsRegex("libE?GL|libOpenGL")));
}

TEST_F(Cli, ExplainPrintsThePlanAndKeepsOutOfAPipe) {
    const std::string plan = ok("run -e ascii -o a.mp4 --explain", {awkward("plain.mp4")});
    EXPECT_THAT(split(plan, '\n'),
                ElementsAre(HasSubstr("plain.mp4"), "effect    ascii on cpu: 320x180 yuv420 bt709 limited",
                            HasSubstr("a.mp4")));
    EXPECT_THAT(plan, Not(HasSubstr("rgb")));
    EXPECT_THAT(ok("run demo --size 16x16 --frames 1 --explain -o -"), testing::StartsWith("YUV4MPEG2"));
}

TEST_F(Cli, GeneratedInputToAFileLastsTenSeconds) {
    ok("run demo --size 32x18 -o demo.mp4");
    ok("run --size 32x18 --fps 5 -o blank.mp4");
    EXPECT_EQ(frames_in("demo.mp4"), 300);
    EXPECT_EQ(frames_in("blank.mp4"), 50);
}

TEST_F(Cli, ReadsStandardInputAndWillNotReplaceIt) {
    ok("run demo --size 32x18 --frames 5 -o in.y4m");
    here.in = open((folder / "in.y4m").c_str(), O_RDONLY);
    EXPECT_THAT(gobo("run - -y -o in.y4m").err, HasSubstr("also the input"));
    EXPECT_TRUE(ok("run - -o -") == read_file(folder / "in.y4m"));
    close(here.in);
}

TEST_F(Cli, AFullDiskLeavesTheOldFileAndNoOther) {
    for (const std::string name : {"a.mp4", "a.webm", "a.gif", "a.png", "a.html", "a.y4m"}) {
        write_file(folder / name, "precious");
        Command words = command("run demo --size 320x180 --frames 9 -e ascii -y -o " + name);
        words.insert(words.begin(), {"prlimit", "--fsize=2000"});
        const Outcome outcome = run(words, here);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(name), HasSubstr("File too large")));
        EXPECT_EQ(read_file(folder / name), "precious");
        EXPECT_THAT(folder.names(), ElementsAre(name));
        std::filesystem::remove(folder / name);
    }
}

TEST_F(Cli, LinearLightIsEncodedForDisplay) {
    // 2e is 18% of full scale, which as light is mid grey.
    output_of({"ffmpeg", "-f", "lavfi", "-i", "color=0x2e2e2e:s=16x16,format=gbrp,format=gbrpf32le",
               "-frames:v", "1", "grey.exr"},
              here);
    EXPECT_NEAR(static_cast<std::uint8_t>(split(ok("run grey.exr -o -"), '\n').at(2).at(0)), 16 + 219 * 0.48,
                6);
}

TEST_F(Cli, MirrorComesBeforeTheEffectsSoGlyphsStayReadable) {
    const std::string job = "run --size 64x32 -e ascii ramp=F color=mono --frames 1 -o -";
    EXPECT_EQ(ok(job + " --mirror"), ok(job));
    EXPECT_NE(ok("run --mirror -e ascii -o -", {awkward("reference.png")}),
              ok("run -e ascii -o -", {awkward("reference.png")}));
}

TEST_F(Cli, GlyphsThatTheBuiltInFontLacksComeFromInstalledFonts) {
    ok("run demo -e ascii ramp=·アЖ -o a.txt");
    EXPECT_THAT(read_file(folder / "a.txt"), testing::AllOf(HasSubstr("ア"), HasSubstr("Ж")));
}

TEST_F(Cli, DefaultVideoKeepsGlyphsCrisp) {
    GOBO_DATA_OR_SKIP(clip, "real/selfie_head_sound_360p.mp4");
    ok("run -e ascii -o a.mp4 -o a.y4m", {clip});
    const auto luma = [&](const std::string& name) {
        return output_of({"ffmpeg", "-v", "error", "-i", folder / name, "-vf", "extractplanes=y", "-fps_mode",
                          "passthrough", "-f", "rawvideo", "-"});
    };
    const std::string coded = luma("a.mp4");
    const std::string exact = luma("a.y4m");
    ASSERT_EQ(coded.size(), exact.size());
    double squares = 0;
    for (std::size_t i = 0; i < exact.size(); i += 7)
        squares += std::pow(static_cast<std::uint8_t>(coded[i]) - static_cast<std::uint8_t>(exact[i]), 2);
    EXPECT_LT(std::sqrt(7 * squares / static_cast<double>(exact.size())), 4);
}

TEST_F(Cli, HysteresisHoldsABareWallStill) {
    GOBO_DATA_OR_SKIP(clip, "real/webcam_static_book_480p.mkv");
    // The share of the wall's cells, left and right of the person, in which any pixel changes.
    const auto flicker = [&](const std::string& hysteresis) {
        const std::string video = ok("run -e ascii hysteresis=" + hysteresis + " -o -", {clip});
        constexpr std::size_t frame_bytes = 6 + 640 * 480 * 3 / 2;
        int cells = 0;
        int changed = 0;
        for (std::size_t at = video.find('\n') + 7; at + frame_bytes < video.size(); at += frame_bytes) {
            for (int row = 0; row < 28; ++row) {
                for (const int column : {14, 15, 16, 17, 18, 19, 20, 21, 22, 52, 53, 54, 55, 56, 57}) {
                    bool same = true;
                    for (int y = 0; y < 8; ++y) {
                        const std::size_t first = at + (row * 8 + y) * 640 + column * 8;
                        same = same && video.compare(first, 8, video, first + frame_bytes, 8) == 0;
                    }
                    ++cells;
                    changed += same ? 0 : 1;
                }
            }
        }
        fmt::print("hysteresis={}: {:.2f}% of the wall's cells change a frame\n", hysteresis,
                   100.0 * changed / cells);
        return 100.0 * changed / cells;
    };
    EXPECT_LT(flicker("on"), 1);
    EXPECT_GT(flicker("off"), 10);
}

// It has no rate factor, as the hardware encoders have none.
TEST_F(Cli, AnEncoderWithNoRateFactorKeepsToTheBitRate) {
    ok("run demo --size 320x180 --duration 4 -e dither stable=off scale=4 --codec mpeg4 --bitrate 1500k -o "
       "a.mkv");
    EXPECT_NEAR(8.0 * std::filesystem::file_size(folder / "a.mkv") / 4, 1.5e6, 0.4e6);
}

}  // namespace
}  // namespace gobo::test
