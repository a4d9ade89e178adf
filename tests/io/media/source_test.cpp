#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "checks.hpp"
#include "frames.hpp"
#include "random_frames.hpp"
#include "tools.hpp"

namespace gobo::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr Rate ntsc{30'000, 1001};

/// Each frame's luma is its number, modulo 200, plus 20.
std::string counter(const std::string& options, const std::string& path, int seconds = 4) {
    return ffmpeg(
        fmt::format("-f lavfi -i color=s=32x32:r=30000/1001:d={0},geq=20+mod(N\\,200):128:128 -f lavfi -i "
                    "sine=d={0}:r=32000 {1}",
                    seconds, options),
        path);
}

int number_of(const Frame& frame) {
    return channels_at(frame, 8, 8)[0] - 20;
}

TEST(MediaSource, ConsecutiveRangesLoseAndDoubleNothing) {
    const TempDir folder;
    const std::string x264 = "-c:v libx264 -qp 1 -bf 2 -g 25";
    for (const auto& [name, options] :
         std::vector<std::pair<std::string, std::string>>{{"a.mp4", x264},
                                                          {"a.mkv", x264},
                                                          {"a.ts", x264},
                                                          {"a.avi", x264},
                                                          {"a.264", x264 + " -an"},
                                                          {"a.y4m", "-an"}}) {
        SCOPED_TRACE(name);
        const std::string path = counter(options, folder / name);
        int next = 0;
        // The first length puts every boundary exactly on a frame.
        for (const Ticks length : {ntsc.time_of(20), from_seconds(0.7)}) {
            for (Ticks start{}; start < 3900ms; start += length) {
                const Clip clip = read_clip(path, {.start = start, .duration = length});
                EXPECT_THAT(clip.warnings, IsEmpty());
                EXPECT_EQ(clip.info.rate, ntsc);
                EXPECT_EQ(clip.frames.at(0).pts, Ticks{});
                for (const Frame& frame : clip.frames) ASSERT_EQ(number_of(frame), next++);
            }
            EXPECT_EQ(std::exchange(next, 0), 120);
        }
        EXPECT_REFUSED(read_clip(path, {.start = 9s}), Error, "is past the end: its video is 4.0");
    }
}

TEST(MediaSource, SeeksInALongTransportStream) {
    const TempDir folder;
    // With one key frame, the seek lands past it and must be undone.
    for (const char* keys : {"30", "9999"}) {
        const std::string path =
            counter(fmt::format("-an -c:v libx264 -preset ultrafast -qp 1 -g {}", keys), folder / "a.ts", 40);
        const Clip clip = read_clip(path, {.start = ntsc.time_of(1100), .frames = 1});
        EXPECT_EQ(number_of(clip.frames.at(0)), 100);
        EXPECT_THAT(clip.warnings, IsEmpty());
    }
}

TEST(MediaSource, TimeKeepsRisingWhereTransportStreamsAreJoined) {
    const TempDir folder;
    const std::string part = read_file(counter("-c:v libx264", folder / "part.ts", 2));
    write_file(folder / "joined.ts", part + part + part);
    const Clip clip = read_clip(folder / "joined.ts");
    ASSERT_EQ(clip.frames.size(), 180U);
    for (const Frame& frame : clip.frames) EXPECT_NEAR(to_seconds(frame.duration), 0.033, 0.06);
    EXPECT_NEAR(to_seconds(clip.frames.back().pts), 6, 0.1);
    EXPECT_THAT(clip.warnings, IsEmpty());
}

TEST(MediaSource, AStartInAGapGetsTheFrameThatCoversIt) {
    // Its frames 20 and 21 are at 20/30 s and 25/30 s.
    const Clip whole = read_clip(awkward("vfr.mp4"));
    const Clip clip = read_clip(awkward("vfr.mp4"), {.start = 700ms, .duration = 200ms});
    ASSERT_EQ(clip.frames.size(), 2U);
    EXPECT_EQ(clip.info.offset, 700ms);
    EXPECT_EQ(max_difference(clip.frames[0], whole.frames[20]), 0);
    EXPECT_EQ(clip.frames[1].pts, Rate{}.time_of(4));
    EXPECT_EQ(clip.frames[1].pts + clip.frames[1].duration, 200ms);
}

TEST(MediaSource, RateSizeAndMirror) {
    EXPECT_EQ(read_clip(awkward("vfr.mp4"), {.rate = Rate{10, 1}}).frames.size(), 20U);
    EXPECT_EQ(read_clip(awkward("plain.mp4"), {.rate = Rate{60, 1}, .frames = 45}).frames.size(), 45U);
    const Frame frame =
        read_clip(awkward("rotate_90.mp4"), {.size = Size{90, 0}, .mirror = true}).frames.at(0);
    EXPECT_EQ(frame.format.size, (Size{90, 160}));
    EXPECT_LE(color_distance(color_at(frame, 78, 35), {200, 40, 40}), 4);
    const Frame odd = read_clip(awkward("hdr_pq.mp4"), {.size = Size{161, 91}, .frames = 1}).frames.at(0);
    EXPECT_LE(color_distance(color_at(odd, 60, 45), {200, 40, 200}), 6);
}

TEST(MediaSource, NearestScalingKeepsEveryPixelExactly) {
    const TempDir folder;
    Dice dice(1);
    const Frame sprite = painted({.size = {6, 4}, .alpha = true}, [&](int, int) {
        return Rgba{dice.byte(), dice.byte(), dice.byte(), dice.byte()};
    });
    write_clip({sprite}, folder / "small.png");
    const Frame large = read_clip(folder / "small.png", {.size = Size{30, 0}, .nearest = true}).frames.at(0);
    ASSERT_EQ(large.format.size, (Size{30, 20}));
    write_clip({large}, folder / "large.png");
    const Frame back =
        read_clip(folder / "large.png", {.size = Size{6, 4}, .nearest = true, .mirror = true}).frames.at(0);
    for (int y = 0; y < 20; ++y) {
        for (int x = 0; x < 30; ++x) {
            ASSERT_EQ(color_at(large, x, y), color_at(sprite, x / 5, y / 5)) << x << "," << y;
            ASSERT_EQ(color_at(back, 5 - x / 5, y / 5), color_at(sprite, x / 5, y / 5)) << x << "," << y;
        }
    }

    const Frame video = read_clip(awkward("rotate_90.mp4"), {.frames = 1}).frames.at(0);
    const auto [width, height] = video.format.size;
    const Frame tripled =
        read_clip(awkward("rotate_90.mp4"), {.size = Size{3 * width, 0}, .nearest = true, .frames = 1})
            .frames.at(0);
    for (int y = 0; y < 3 * height; y += 7) {
        for (int x = 0; x < 3 * width; ++x) ASSERT_EQ(color_at(tripled, x, y), color_at(video, x / 3, y / 3));
    }
}

TEST(MediaSource, AStillIsOneFrameUnlessMoreAreAskedFor) {
    const Clip still = read_clip(awkward("reference.png"));
    EXPECT_TRUE(still.info.still);
    EXPECT_EQ(still.frames.size(), 1U);
    const Clip held = read_clip(awkward("reference.png"), {.rate = Rate{25, 1}, .duration = 2s});
    EXPECT_FALSE(held.info.still);
    EXPECT_EQ(held.frames.size(), 50U);
    EXPECT_EQ(read_clip(awkward("reference.png"), {.frames = 7}).frames.size(), 7U);
}

TEST(MediaSource, ASequenceStartsAnywhereAndGoesOnPastAGap) {
    const TempDir folder;
    const std::string pattern =
        counter("-an -frames:v 6 -start_number 41 -c:v pgmyuv -pix_fmt yuv420p", folder / "f%03d.pgmyuv");
    std::filesystem::remove(folder / "f043.pgmyuv");
    const Clip clip = read_clip(pattern, {.rate = Rate{2, 1}, .start = 500ms});
    std::vector<int> numbers(clip.frames.size());
    std::ranges::transform(clip.frames, numbers.begin(), number_of);
    EXPECT_THAT(numbers, ElementsAre(1, 3, 4, 5));
    EXPECT_EQ(clip.info.duration, Ticks(2s));
    EXPECT_THAT(clip.warnings, ElementsAre(HasSubstr("f043.pgmyuv' is missing")));
}

TEST(MediaSource, AllEightExifOrientations) {
    const TempDir folder;
    const std::string jpeg =
        read_file(ffmpeg("-i " + awkward("reference.png") + " -pix_fmt yuvj422p -q 2", folder / "a.jpg"));
    // For each code, by the EXIF standard: where the stored top left (red) and top right (yellow) go.
    constexpr std::array<std::array<int, 4>, 8> corners{{{0, 0, 1, 0},
                                                         {1, 0, 0, 0},
                                                         {1, 1, 0, 1},
                                                         {0, 1, 1, 1},
                                                         {0, 0, 0, 1},
                                                         {1, 0, 1, 1},
                                                         {1, 1, 1, 0},
                                                         {0, 1, 0, 0}}};
    for (int code = 1; code <= 8; ++code) {
        SCOPED_TRACE(code);
        using namespace std::string_literals;
        const std::string exif =
            "\xff\xe1\0\x22"
            "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s +
            static_cast<char>(code) + std::string(6, '\0');
        // The second picture stands for the preview that a phone appends.
        write_file(folder / "b.jpg", fmt::format("{}{}{}{}", jpeg.substr(0, 2), exif, jpeg.substr(2), jpeg));
        const Clip clip = read_clip(folder / "b.jpg");
        EXPECT_TRUE(clip.info.still);
        const Frame& frame = clip.frames.at(0);
        const Size size = frame.format.size;
        EXPECT_EQ(size.width, code <= 4 ? 320 : 180);
        EXPECT_GT(frame.planes[0].stride, 0);
        const auto corner = [&](int right, int low) {
            return color_at(frame, size.width * (1 + 4 * right) / 6, size.height * (1 + 4 * low) / 6);
        };
        const auto& at = corners.at(code - 1);
        EXPECT_LE(color_distance(corner(at[0], at[1]), {200, 40, 40}), 5);
        EXPECT_LE(color_distance(corner(at[2], at[3]), {220, 220, 40}), 5);
    }
}

TEST(MediaSource, ATurnedPhotographMatchesTheUprightOne) {
    GOBO_DATA_OR_SKIP(upright, "exif/Landscape_1.jpg");
    GOBO_DATA_OR_SKIP(turned, "exif/Landscape_6.jpg");
    const Frame a = read_clip(upright, {.size = Size{90, 0}}).frames.at(0);
    const Frame b = read_clip(turned, {.size = Size{90, 0}}).frames.at(0);
    ASSERT_EQ(b.format.size, (Size{90, 60}));
    // Each has its own number written in the middle.
    for (int y = 0; y < 60; ++y) EXPECT_LE(color_distance(color_at(a, 25, y), color_at(b, 25, y)), 8) << y;
}

TEST(MediaSource, PalettesAndGifsHaveAlphaOnlyIfTheyUseIt) {
    const TempDir folder;
    for (const std::string name : {"a.png", "a.gif"}) {
        for (const std::string input : {"reference.png", "alpha.png"}) {
            ffmpeg("-i " + awkward(input) + " -vf split[a][b];[a]palettegen[p];[b][p]paletteuse",
                   folder / name);
            const Frame frame = read_clip(folder / name).frames.at(0);
            EXPECT_EQ(frame.format.alpha, input == "alpha.png");
            EXPECT_EQ(frame.planes[0].row(30)[280 * 4 + 3], frame.format.alpha ? 0 : 255);
            EXPECT_EQ(color_at(frame, 40, 30), (Rgba{200, 40, 40}));
        }
    }
}

TEST(MediaSource, AVerticalLineStaysOneColumnInEveryPixelFormat) {
    const TempDir folder;
    for (const Size size : {Size{848, 700}, Size{424, 240}, Size{1194, 746}}) {
        const auto line = [](int x, int) { return x == 101 ? Rgba{255, 255, 255} : Rgba{}; };
        const auto expect_line = [&](const Frame& frame) {
            ASSERT_EQ(frame.format.size, size);
            for (const int y : {0, 1, size.height / 2, size.height - 1}) {
                for (int x = 0; x < size.width; ++x)
                    ASSERT_EQ(color_at(frame, x, y).g > 128, x == 101) << x << "," << y;
            }
        };
        const std::string png = folder / fmt::format("{}.png", size.width);
        write_clip({painted({.size = size}, line)}, png);
        const std::array formats{"yuv420p", "yuv422p",     "yuv444p", "yuv411p", "nv12", "yuyv422",
                                 "uyvy422", "yuv420p10le", "gray",    "rgb24",   "bgra", "gbrp"};
        std::string outputs;
        for (const char* pixels : formats)
            outputs += fmt::format(" -c:v rawvideo -pix_fmt {0} {1}.nut", pixels, folder / pixels);
        ffmpeg(fmt::format("-i {}{} -f null", png, outputs), "-");
        for (const std::string pixels : formats) {
            SCOPED_TRACE(pixels);
            expect_line(read_clip(folder / (pixels + ".nut")).frames.at(0));
        }
        for (const std::string name : {"a.mp4", "a.webm", "a.gif", "a.jpg", "a.y4m"}) {
            SCOPED_TRACE(name);
            transcode(folder / "yuv422p.nut", folder / name, {}, {.overwrite = true});
            expect_line(read_clip(folder / name).frames.at(0));
        }
    }
}

TEST(MediaSource, AFileThatEndsEarlyGivesItsFramesAndOneWarning) {
    const TempDir folder;
    for (const std::string name : {"a.mkv", "a.y4m", "a.avi"}) {
        const std::string whole = read_file(counter(name == "a.y4m" ? "-an" : "", folder / name));
        write_file(folder / name, whole.substr(0, whole.size() * 2 / 3));
        const Clip clip = read_clip(folder / name);
        EXPECT_NEAR(clip.frames.size(), 70, 25) << name;
        EXPECT_THAT(clip.warnings, ElementsAre(HasSubstr(name + "' is cut short")));
    }
}

TEST(MediaSource, SaysWhatIsWrongWithAnInput) {
    const TempDir folder;
    EXPECT_REFUSED(read_clip(folder / "gone.mp4"), Error, "gone.mp4': no such file");
    EXPECT_REFUSED(read_clip(folder.path()), Error, "it is a folder");
    EXPECT_REFUSED(read_clip(folder / "f%02d.png"), Error, "f01.png");
    for (const std::string name : {"notes.txt", "notes.png", "notes.mkv"}) {
        write_file(folder / name, std::string(4000, 'a'));
        EXPECT_REFUSED(read_clip(folder / name), Error, "is not video or a picture");
    }
    write_file(folder / "wide.y4m", "YUV4MPEG2 W16386 H2 F30:1\nFRAME\n");
    EXPECT_REFUSED(read_clip(folder / "wide.y4m"), Error, "16384 pixels a side");
    write_file(folder / "wide.pgm", "P5 20000 1 255\n" + std::string(20'000, 'a'));
    EXPECT_REFUSED(read_clip(folder / "wide.pgm"), Error, "16384 pixels a side");
    write_file(folder / "vast.pbm", "P4 12000 12000\n" + std::string(12'000 * 1500, 'a'));
    EXPECT_REFUSED(read_clip(folder / "vast.pbm"), Error, "135 megapixels");
}

TEST(MediaLog, PassesWholeLinesUntilSilenced) {
    std::vector<std::string> lines;
    route_media_log([&](const std::string& line) { lines.push_back(line); });
    EXPECT_THROW(read_clip(awkward("no_moov.mp4")), Error);
    route_media_log({});
    EXPECT_THROW(read_clip(awkward("no_moov.mp4")), Error);
    EXPECT_THAT(lines, ElementsAre(testing::EndsWith(": moov atom not found")));
}

}  // namespace
}  // namespace gobo::test
