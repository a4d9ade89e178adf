#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <numeric>
#include <random>

#include "checks.hpp"
#include "frames.hpp"
#include "tools.hpp"

/// x265 3.5 loses one small block of its own for each encoder that is opened.
extern "C" const char* __lsan_default_suppressions() {  // NOLINT(bugprone-reserved-identifier)
    return "leak:libx265.so";
}

namespace gobo::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr Rgba red{255, 0, 0};

Rgba noise(int x, int y) {
    const auto bits = std::minstd_rand(x * 7919 + y * 104'729 + 1)() * 2'654'435'761U;
    return {static_cast<std::uint8_t>(bits >> 8), static_cast<std::uint8_t>(bits >> 16),
            static_cast<std::uint8_t>(bits >> 24)};
}

TEST(MediaConversion, KeepsColoursBetweenAnyTwoFormats) {
    std::mt19937 random(1);
    const auto any_format = [&] {
        const auto below = [&](int count) { return static_cast<int>(random() % count); };
        return FrameFormat{{1 + below(70), 1 + below(40)},
                           static_cast<Layout>(below(4)),
                           below(2) == 0,
                           {static_cast<Matrix>(below(3)), static_cast<Range>(below(2))}};
    };
    for (int round = 0; round < 600; ++round) {
        const FrameFormat from = any_format();
        FrameFormat to = any_format();
        if (round % 2 == 0) to.size = from.size;
        SCOPED_TRACE(describe(from) + " to " + describe(to));
        Rgba color = noise(round, 0);
        if (from.alpha) color.a = static_cast<std::uint8_t>(random());
        Frame frame = FramePool().make(from);
        for (int plane = 0; plane < from.plane_count(); ++plane) copy_plane(flat(from, color), frame, plane);
        frame.pts = Ticks(round);

        const Frame result = make_conversion(from, to)(frame);
        const auto dimmed = [&](int value) { return static_cast<std::uint8_t>(value * color.a / 255); };
        const Rgba expected = to.alpha ? color : Rgba{dimmed(color.r), dimmed(color.g), dimmed(color.b)};
        ASSERT_EQ(result.format, to);
        ASSERT_EQ(result.pts, frame.pts);
        ASSERT_LE(color_distance(color_at(result, 0, 0), expected), 5);
        ASSERT_LE(color_distance(color_at(result, to.size.width - 1, to.size.height - 1), expected), 5);
        if (to.is_rgb() && !to.alpha) {
            ASSERT_EQ(result.planes[0].data[3], 255);
        }
    }
}

TEST(MediaSink, RedIsStoredAsItsTagSays) {
    const TempDir folder;
    const auto stored = [&](const FrameFormat& format, const std::string& name) {
        write_clip({flat(format, red)}, folder / name, {},
                   {.crf = name.ends_with("y4m") ? std::nullopt : std::optional(1.0)});
        const std::string planes = decode(folder / name, "yuv420p");
        const auto at = [&](std::size_t index) {
            return static_cast<int>(static_cast<std::uint8_t>(planes.at(index)));
        };
        return std::vector{at(0), at(planes.size() * 2 / 3), at(planes.size() - 1)};
    };
    const auto near = [](int y, int u, int v) {
        return testing::Pointwise(testing::DoubleNear(1), std::vector{y, u, v});
    };
    EXPECT_THAT(stored({.size = {64, 48}}, "rgb.MP4"), near(63, 102, 240));
    EXPECT_EQ(probe(folder / "rgb.MP4", "v", "stream=codec_name,color_range,color_space"), "h264 tv bt709");
    EXPECT_THAT(stored({{64, 48}, Layout::yuv422, false, {Matrix::bt601, Range::full}}, "601.webm"),
                near(81, 90, 240));
    EXPECT_EQ(probe(folder / "601.webm", "v", "stream=codec_name,color_range,color_space"),
              "vp9 tv smpte170m");
    // Y4M has no tag, so the size decides.
    EXPECT_THAT(stored({{64, 48}, Layout::yuv420, false, {Matrix::bt709, Range::limited}}, "sd.y4m"),
                near(81, 90, 240));
    EXPECT_THAT(stored({.size = {1280, 720}}, "hd.y4m"), near(63, 102, 240));
}

TEST(MediaSink, Mp4HasItsIndexFirstAndRepeatsAnOddEdge) {
    const TempDir folder;
    const Frame frame = painted(
        {.size = {33, 17}}, [](int x, int y) { return x == 32 || y == 16 ? Rgba{255, 255, 255} : Rgba{}; });
    write_clip({frame}, folder / "a.mp4", {}, {.crf = 1});
    const std::string bytes = read_file(folder / "a.mp4");
    EXPECT_LT(bytes.find("moov"), bytes.find("mdat"));
    const std::string picture = decode(folder / "a.mp4", "rgba");
    ASSERT_EQ(picture.size(), 34U * 18 * 4);
    EXPECT_LT(rgba_at(picture, 34, 31, 15).g, 10);
    EXPECT_GT(rgba_at(picture, 34, 33, 5).g, 245);
    EXPECT_GT(rgba_at(picture, 34, 5, 17).g, 245);
}

TEST(MediaSink, TakesCodecAndEncoderNames) {
    const TempDir folder;
    for (const auto& [codec, name, found] :
         std::vector<std::array<std::string, 3>>{{"hevc", "a.mp4", "hevc"},
                                                 {"av1", "a.webm", "av1"},
                                                 {"prores", "a.mov", "prores"},
                                                 {"libvpx", "b.webm", "vp8"},
                                                 {"mjpeg", "b.mov", "mjpeg"}}) {
        write_clip({flat({.size = {64, 64}}, {200, 40, 90})}, folder / name, {}, {.codec = codec});
        EXPECT_EQ(probe(folder / name, "v", "stream=codec_name"), found);
        EXPECT_LE(color_distance(rgba_at(decode(folder / name, "rgba"), 64, 9, 9), {200, 40, 90}), 4)
            << codec;
    }
    const Frame frame = painted({.size = {33, 17}}, noise);
    write_clip({frame}, folder / "lossless.mkv", {}, {.codec = "ffv1"});
    EXPECT_EQ(max_difference(read_clip(folder / "lossless.mkv").frames.at(0), frame), 0);
}

TEST(MediaSink, RefusesBeforeTouchingAnything) {
    const TempDir folder;
    const auto make = [&](const std::string& name, const EncodeOptions& options) {
        make_media_sink(folder / name, options, {});
    };
    EXPECT_REFUSED(make("a.mp4", {.codec = "h246"}), UsageError, "did you mean 'h264'");
    EXPECT_REFUSED(make("a.webm", {.codec = "h264"}), UsageError, "WebM cannot hold h264");
    EXPECT_REFUSED(make("a.mp4", {.crf = 52}), UsageError, "0 to 51");
    EXPECT_REFUSED(make("a.mkv", {.codec = "ffv1", .crf = 9}), UsageError, "--crf means nothing");
    EXPECT_REFUSED(make("a.mkv", {.codec = "ffv1", .bitrate = 99'000}), UsageError,
                   "--bitrate means nothing");
    for (const char* hardware : {"h264_nvenc", "h264_qsv", "h264_vaapi"}) {
        if (has_encoder(hardware)) make("a.mkv", {.codec = hardware, .bitrate = 6'000'000});
    }
    EXPECT_REFUSED(make("a.gif", {.codec = "h264"}), UsageError, "--codec means nothing");
    EXPECT_REFUSED(make("a.mp5", {}), UsageError, "did you mean '.mp4'");
    EXPECT_REFUSED(make("a.mkv", {.codec = "vp6"}), Error, "no encoder for vp6");
    for (const std::string& extension : media_extensions()) {
        EXPECT_REFUSED(make("gone/a" + extension, {}), Error, "does not exist");
    }
    EXPECT_THAT(folder.names(), IsEmpty());
}

TEST(MediaSink, AFullDiskIsNamed) {
    for (const std::string& extension : media_extensions()) {
        const TempDir folder;
        std::filesystem::create_symlink("/dev/full", folder / ("a" + extension));
        EXPECT_REFUSED(transcode(awkward("pcm_audio.mov"), folder / ("a" + extension), {.frames = 3}), Error,
                       "No space left")
            << extension;
    }
}

TEST(MediaSink, AFailureAtTheLastByteLeavesTheOldFile) {
    std::signal(SIGXFSZ, SIG_IGN);
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    for (const std::string& extension : media_extensions()) {
        const TempDir folder;
        const std::string path = folder / ("a" + extension);
        transcode(awkward("plain.mp4"), path, {.frames = 3});
        const std::string old = read_file(path);
        const auto within_limit = [&] {
            const rlimit tight{old.size() - 1, usual.rlim_max};
            setrlimit(RLIMIT_FSIZE, &tight);
            const std::shared_ptr<void> restore(nullptr, [&](void*) { setrlimit(RLIMIT_FSIZE, &usual); });
            transcode(awkward("plain.mp4"), path, {.frames = 3}, {.overwrite = true});
        };
        EXPECT_REFUSED(within_limit(), Error, "File too large") << extension;
        EXPECT_TRUE(read_file(path) == old);
        EXPECT_THAT(folder.names(), ElementsAre("a" + extension));
    }
}

/// From the graphic control blocks themselves, since readers raise short delays.
std::vector<int> gif_delays(const std::string& path) {
    const std::string bytes = read_file(path);
    std::vector<int> delays;
    for (std::size_t at = 0; (at = bytes.find("\x21\xf9\x04", at + 1)) != std::string::npos;) {
        delays.push_back(static_cast<std::uint8_t>(bytes.at(at + 4)));
    }
    return delays;
}

TEST(MediaGif, LastsAsLongAsTheVideoWithNoDelayUnderTwo) {
    for (const int fps : {1, 24, 60, 144}) {
        const TempDir folder;
        write_clip(std::vector(fps, flat({.size = {8, 8}}, red)), folder / "a.gif", {fps, 1});
        const std::vector<int> delays = gif_delays(folder / "a.gif");
        EXPECT_NEAR(delays.size(), std::min(fps, 50), fps > 50 ? 1 : 0);
        EXPECT_THAT(delays, testing::Each(testing::Ge(2)));
        EXPECT_NEAR(std::accumulate(delays.begin(), delays.end(), 0), 100, 2) << fps;
        EXPECT_THAT(read_file(folder / "a.gif"), testing::HasSubstr("NETSCAPE2.0"));
    }
}

TEST(MediaGif, KeepsFewColoursExactlyAndClearsItsHoles) {
    for (const bool alpha : {false, true}) {
        const TempDir folder;
        std::vector<Frame> frames;
        for (const int kind : {0, 1, 0, 2}) {
            frames.push_back(painted({.size = {20, 10}, .alpha = alpha}, [&](int x, int y) {
                if (alpha && kind == 1 && x % 4 == 1) return Rgba{0, 0, 0, 0};
                return noise(x, y + 10 * kind);
            }));
        }
        write_clip(frames, folder / "a.gif");
        const std::string pictures = decode(folder / "a.gif", "rgba");
        for (int y = 0; y < 40; ++y) {
            for (int x = 0; x < 20; ++x) {
                const Rgba expected = color_at(frames[y / 10], x, y % 10);
                const Rgba found = rgba_at(pictures, 20, x, y);
                ASSERT_TRUE(expected.a == 0 ? found.a == 0 : found == expected) << x << "," << y;
            }
        }
    }
}

TEST(MediaGif, IsTheSameOnAnyNumberOfThreads) {
    const TempDir folder;
    std::vector<Frame> frames;
    for (int i = 0; i < 11; ++i) {
        // Some have more colours than there are bins, and take longer.
        frames.push_back(
            painted({.size = {160, 120}}, [&](int x, int y) { return noise(i % 4 == 0 ? x : i, y + i); }));
        if (i % 5 != 2) continue;
        frames.back().indexed = std::make_shared<Indexed>(Indexed{1, {red}, Bytes(160 * 120)});
    }
    write_clip(frames, folder / "one.gif");
    write_clip(frames, folder / "many.gif", {}, {.threads = 3});
    EXPECT_EQ(gif_delays(folder / "many.gif").size(), frames.size());
    EXPECT_TRUE(read_file(folder / "one.gif") == read_file(folder / "many.gif"));
}

TEST(MediaGif, ManyColoursAreAsNearAsWithFfmpegsOwnPalette) {
    for (const std::string scene : {"mandelbrot=s=320x180", "gradients=s=320x180:n=4:seed=1,noise=alls=30"}) {
        const TempDir folder;
        const std::string picture =
            ffmpeg("-f lavfi -i " + scene + " -frames:v 1 -pix_fmt rgb24", folder / "a.png");
        const std::string exact = decode(picture, "rgb24");
        const auto squared_error = [&](const std::string& file) {
            const std::string found = decode(file, "rgb24");
            double sum = 0;
            for (std::size_t i = 0; i < exact.size(); ++i)
                sum +=
                    std::pow(static_cast<std::uint8_t>(found.at(i)) - static_cast<std::uint8_t>(exact[i]), 2);
            return sum;
        };
        transcode(picture, folder / "ours.gif");
        ffmpeg("-i " + picture + " -vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none",
               folder / "theirs.gif");
        EXPECT_LE(squared_error(folder / "ours.gif"), squared_error(folder / "theirs.gif")) << scene;
    }
}

TEST(MediaPictures, OneFileOrANumberedSequence) {
    const TempDir folder;
    transcode(awkward("bt709_limited.mp4"), folder / "f%02d.jpg", {.frames = 2});
    transcode(awkward("bt709_limited.mp4"), folder / "first.png");
    EXPECT_THAT(folder.names(), ElementsAre("f01.jpg", "f02.jpg", "first.png"));
    EXPECT_EQ(probe(folder / "f02.jpg", "v", "stream=pix_fmt"), "yuvj444p");
    EXPECT_EQ(probe(folder / "first.png", "v", "stream=pix_fmt"), "rgb24");
    EXPECT_EQ(read_file(folder / "first.png").find("gAMA"), std::string::npos);
    for (const std::string name : {"f02.jpg", "first.png"}) {
        EXPECT_LE(color_distance(rgba_at(decode(folder / name, "rgba"), 320, 120, 30), {40, 200, 40}), 3)
            << name;
    }
}

TEST(MediaY4m, HasAConstantRateAndStatesItsRange) {
    const TempDir folder;
    transcode(awkward("vfr.mp4"), folder / "vfr.y4m", {.size = Size{32, 18}});
    EXPECT_EQ(probe(folder / "vfr.y4m", "v", "stream=r_frame_rate,duration"), "30/1 2.000000");
    transcode(awkward("mjpeg_422.avi"), folder / "full.y4m", {.frames = 1});
    EXPECT_EQ(probe(folder / "full.y4m", "v", "stream=pix_fmt,color_range"), "yuv422p pc");
}

}  // namespace
}  // namespace gobo::test
