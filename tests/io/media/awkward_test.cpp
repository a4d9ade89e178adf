#include <fmt/core.h>

#include <fstream>
#include <map>
#include <sstream>

#include "checks.hpp"
#include "frames.hpp"
#include "tools.hpp"

namespace gobo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Row = std::vector<std::string>;

std::vector<Row> table(const std::string& name) {
    std::ifstream file(awkward(name));
    std::vector<Row> rows;
    std::string line;
    for (std::getline(file, line); std::getline(file, line);) {
        std::istringstream cells(line);
        Row& row = rows.emplace_back();
        for (std::string cell; std::getline(cells, cell, '\t');) row.push_back(cell);
    }
    return rows;
}

/// `picture` is RGBA, and has been laid over black if it had alpha.
void expect_patches(const std::string& picture, Size size, const std::string& name) {
    for (const Row& patch : table("patches.tsv")) {
        const double across = std::stod(patch[1]);
        const int column = static_cast<int>(across * 4);
        const int alpha = name.starts_with("alpha") ? std::array{255, 255, 128, 0}.at(column) : 255;
        const auto channel = [&](int index) {
            return static_cast<std::uint8_t>(std::stoi(patch[index]) * alpha / 255);
        };
        const Rgba found = rgba_at(picture, size.width, static_cast<int>(across * size.width),
                                   static_cast<int>(std::stod(patch[2]) * size.height));
        // Tone mapping dims the brightest colours a little, to make room for highlights.
        EXPECT_LE(color_distance(found, {channel(3), channel(4), channel(5)}),
                  name.starts_with("hdr") ? 20 : 6)
            << patch[0];
        if (name.starts_with("one_pixel")) break;
    }
}

TEST(Awkward, EveryFileGivesTheResultInItsTable) {
    const std::map<std::string, std::string> causes{{"audio_only.m4a", "no video stream"},
                                                    {"audio_with_cover.mp3", "only cover art"},
                                                    {"no_moov.mp4", "no MP4 index"},
                                                    {"zero_bytes.mp4", "empty"}};
    const std::vector<Row> rows = table("expected.tsv");
    ASSERT_EQ(rows.size(), 47U);
    for (const Row& row : rows) {
        const std::string& name = row[0];
        SCOPED_TRACE(name);
        const TempDir folder;
        const std::string output = folder / "out.mp4";
        if (row[5].starts_with("error")) {
            EXPECT_REFUSED(transcode(awkward(name), output), Error, name);
            EXPECT_REFUSED(transcode(awkward(name), output), Error, causes.at(name));
            EXPECT_THAT(folder.names(), IsEmpty());
            continue;
        }
        EXPECT_EQ(transcode(awkward(name), output).size(), row[5].starts_with("partial") ? 1U : 0U);

        // One run of ffmpeg gives the frames, and describes the streams.
        const Outcome read =
            run({"ffmpeg", "-i", output, "-fps_mode", "passthrough", "-vf",
                 "scale=flags=accurate_rnd+full_chroma_int", "-pix_fmt", "rgba", "-f", "rawvideo", "-"});
        const Size size{round_up(std::stoi(row[1]), 2), round_up(std::stoi(row[2]), 2)};
        EXPECT_THAT(read.err,
                    HasSubstr(fmt::format("progressive), {}x{} [SAR 1:1", size.width, size.height)));
        EXPECT_THAT(read.err, HasSubstr("yuv420p(tv, "));
        EXPECT_THAT(read.err, testing::Not(testing::ContainsRegex("bt2020|smpte2084|arib|displaymatrix")));
        int tracks = 0;
        for (std::size_t at = 0; (at = read.err.find("Audio: aac", at + 1)) != std::string::npos;) ++tracks;
        EXPECT_EQ(tracks, std::stoi(row[4]));

        const std::size_t frame_bytes = size.width * size.height * 4;
        const std::size_t frames = read.out.size() / frame_bytes;
        ASSERT_GE(frames, std::stoul(row[3]));
        EXPECT_LE(frames, std::stoul(row[3].substr(row[3].find('-') + 1)));
        expect_patches(read.out.substr(read.out.size() - frame_bytes), size, name);
    }
}

TEST(Awkward, TimingIsKept) {
    const TempDir folder;
    const auto through = [&](const std::string& name, const std::string& output) {
        transcode(awkward(name), folder / output);
        return folder / output;
    };
    const std::string vfr = through("vfr.mp4", "vfr.mp4");
    EXPECT_EQ(probe(vfr, "v", "packet=pts_time"), probe(awkward("vfr.mp4"), "v", "packet=pts_time"));
    EXPECT_EQ(probe(vfr, "v", "stream=duration"), "2.000000");
    EXPECT_EQ(probe(through("ntsc_rate.mp4", "ntsc.mp4"), "v", "stream=r_frame_rate,avg_frame_rate,duration"),
              "30000/1001 30000/1001 1.001000");
    EXPECT_EQ(probe(through("audio_first.mkv", "from_mkv.mp4"), "v", "stream=r_frame_rate,avg_frame_rate"),
              "30/1 30/1");
    EXPECT_EQ(probe(through("start_600s.ts", "600.mp4"), "v", "stream=start_time,duration"),
              "0.000000 1.000000");
    for (const char* output : {"late.mp4", "late.mkv", "late.webm"}) {
        const std::vector<double> starts =
            probe_numbers(through("video_starts_late.mkv", output), "", "stream=start_time");
        EXPECT_NEAR(starts.at(0) - starts.at(1), 0.5, 0.025) << output;
    }
    EXPECT_THAT(probe_numbers(through("audio_longer.mp4", "longer.mp4"), "", "stream=duration"),
                ElementsAre(1, testing::DoubleNear(2, 0.001)));
    EXPECT_EQ(probe(through("two_audio.mp4", "two.webm"), "a", "stream=codec_name:stream_tags=language"),
              "opus eng opus fra");
}

TEST(Awkward, InterlacedFramesLoseTheirCombs) {
    // The tick moves its own width between the two fields.
    const Frame frame = read_clip(awkward("interlaced_tff.ts")).frames.at(5);
    for (int x = 0; x < 320; ++x) {
        EXPECT_NEAR(channels_at(frame, x, 174)[0], channels_at(frame, x, 175)[0], 40) << x;
    }
}

TEST(Awkward, AlphaSurvivesWhereTheFormatHasIt) {
    const TempDir folder;
    const std::vector<std::pair<std::string, std::string>> runs{
        {"alpha_png.mov", "a.mov"},        {"alpha_png.mov", "a.webm"}, {"alpha_vp9.webm", "a.mkv"},
        {"alpha_prores4444.mov", "a.png"}, {"alpha_vp9.webm", "b.mov"}, {"alpha.png", "a.gif"}};
    for (const auto& [input, output] : runs) {
        SCOPED_TRACE(output);
        transcode(awkward(input), folder / output, {.frames = 2});
        const bool vp9 = output.ends_with(".webm") || output.ends_with(".mkv");
        const std::string picture = decode(folder / output, "rgba", "null", vp9 ? "-c:v libvpx-vp9" : "");
        EXPECT_LE(color_distance(rgba_at(picture, 320, 40, 30), {200, 40, 40, 255}), 4);
        EXPECT_LE(color_distance(rgba_at(picture, 320, 200, 30),
                                 {40, 40, 200, static_cast<std::uint8_t>(output == "a.gif" ? 255 : 128)}),
                  4);
        EXPECT_LE(rgba_at(picture, 320, 280, 30).a, 1);
    }
    for (const std::string output : {"flat.jpg", "flat.y4m"}) {
        transcode(awkward("alpha.png"), folder / output);
        expect_patches(decode(folder / output, "rgba"), {320, 180}, "alpha");
    }
}

}  // namespace
}  // namespace gobo::test
