#include <fmt/core.h>

#include "checks.hpp"
#include "tools.hpp"

namespace gobo::test {
namespace {

using namespace std::chrono_literals;
using testing::IsEmpty;

/// A white frame and a beep every 30 frames of 30000/1001, from frame 15.
std::string flash_and_beep(const std::string& options, const std::string& path, int seconds) {
    return ffmpeg(
        fmt::format("-f lavfi -i color=s=16x16:r=30000/1001:d={0},geq=16+219*eq(mod(N\\,30)\\,15):128:128 "
                    "-f lavfi -i aevalsrc=sin(6000*t)/2*lt(mod(t+0.5005\\,1.001)\\,0.05):s=16000:d={0} "
                    "-c:v libx264 -preset veryfast -g 50 {1}",
                    seconds, options),
        path);
}

struct Events {
    std::vector<double> flashes;
    std::vector<double> beeps;
    double video_end = 0;
    double audio_end = 0;
};

/// On the file's own clock, as a player would present them.
Events events_in(const std::string& path) {
    const TempDir folder;
    constexpr int rate = 8000;
    constexpr int ticks = 1000;
    // A picture for every millisecond, and silence wherever the sound has a gap.
    ffmpeg(fmt::format("-copyts -i {} -vf scale=1:1,format=gray,fps={}:start_time=0 -f rawvideo {} -af "
                       "aresample={}:async=1:min_hard_comp=0.01:first_pts=0 -ac 1 -f s8",
                       path, ticks, folder / "v", rate),
           folder / "a");
    const auto onsets = [](const std::string& samples, int per_second, auto&& is_on) {
        std::vector<double> times;
        for (std::size_t i = 0; i < samples.size(); ++i) {
            const double time = static_cast<double>(i) / per_second;
            if (is_on(samples[i]) && (times.empty() || time > times.back() + 0.5)) times.push_back(time);
        }
        return times;
    };
    const std::string video = read_file(folder / "v");
    const std::string audio = read_file(folder / "a");
    return {onsets(video, ticks, [](char luma) { return static_cast<std::uint8_t>(luma) > 128; }),
            onsets(audio, rate, [](char level) { return std::abs(static_cast<std::int8_t>(level)) > 12; }),
            static_cast<double>(video.size()) / ticks, static_cast<double>(audio.size()) / rate};
}

void expect_in_step(const Events& events, std::size_t count) {
    ASSERT_EQ(events.flashes.size(), count);
    EXPECT_THAT(events.beeps, testing::Pointwise(testing::DoubleNear(0.01), events.flashes));
}

TEST(MediaSound, StaysInStepForAMinute) {
    const TempDir folder;
    const std::string input = flash_and_beep("-c:a aac", folder / "in.mp4", 60);
    for (const std::string name : {"copied.mp4", "encoded.webm"}) {
        SCOPED_TRACE(name);
        EXPECT_THAT(transcode(input, folder / name), IsEmpty());
        expect_in_step(events_in(folder / name), 60);
    }
    const auto packets = [](const std::string& path) {
        return output_of({"ffmpeg", "-i", path, "-vn", "-c", "copy", "-f", "md5", "-"});
    };
    EXPECT_EQ(packets(folder / "copied.mp4"), packets(input));
}

TEST(MediaSound, StaysInStepWithinARange) {
    const TempDir folder;
    const std::string aac = flash_and_beep("-c:a aac", folder / "aac.mp4", 8);
    const std::string pcm = flash_and_beep("-c:a pcm_s16le", folder / "pcm.mov", 8);
    const std::string flac = flash_and_beep("-c:a flac", folder / "flac.mkv", 8);
    const std::string ts = flash_and_beep("-c:a mp2 -output_ts_offset 600", folder / "mp2.ts", 8);
    for (const auto& [input, name] : std::vector<std::pair<std::string, std::string>>{{aac, "a.mp4"},
                                                                                      {aac, "a.mkv"},
                                                                                      {aac, "a.webm"},
                                                                                      {pcm, "b.mov"},
                                                                                      {pcm, "b.mp4"},
                                                                                      {flac, "c.mp4"},
                                                                                      {ts, "d.mp4"}}) {
        SCOPED_TRACE(name);
        const SourceOptions by_time{.start = 3250ms, .duration = 3s};
        const SourceOptions by_count{.start = 3250ms, .frames = 90};
        EXPECT_THAT(transcode(input, folder / name, name.ends_with("mp4") ? by_count : by_time), IsEmpty());
        const Events events = events_in(folder / name);
        expect_in_step(events, 3);
        EXPECT_NEAR(events.flashes.at(0), 0.25, 0.08);
        // A decoder gives the last packet whole, which at this rate is 64 ms.
        EXPECT_NEAR(events.audio_end, events.video_end, 0.07);
    }
    for (const std::string name : {"a.mp4", "b.mp4"}) {
        EXPECT_THAT(probe_numbers(folder / name, "", "stream=duration"),
                    testing::Each(testing::DoubleNear(3.003, 0.001)))
            << name;
    }
}

TEST(MediaSound, AGapInTheSoundIsKept) {
    const TempDir folder;
    const std::string input =
        flash_and_beep("-af aselect=not(between(t\\,0.8\\,1.2)) -c:a pcm_s16le", folder / "in.mkv", 3);
    transcode(input, folder / "out.mp4");
    expect_in_step(events_in(folder / "out.mp4"), 3);
}

TEST(MediaSound, AnyRateAndLayoutIsEncoded) {
    const TempDir folder;
    const std::string input = ffmpeg(
        "-i " + awkward("plain.mp4") +
            " -f lavfi -i anullsrc=cl=5.1(side):r=96000:d=1 -f lavfi -i sine=r=7000:d=1 "
            "-f lavfi -i aevalsrc=0|0|0|0|0|0|0|0|0|0:s=48000:d=1 -map 0 -map 1 -map 2 -map 3 -c:v copy -c:a "
            "pcm_s16le",
        folder / "in.mkv");
    for (const std::string name : {"a.mp4", "a.webm"}) {
        EXPECT_THAT(transcode(input, folder / name),
                    testing::ElementsAre(testing::HasSubstr("has 10 channels")));
        EXPECT_EQ(probe(folder / name, "a", "stream=sample_rate,channel_layout"),
                  "48000 5.1 48000 mono 48000 7.1");
    }
    transcode(input, folder / "a.mkv");
    EXPECT_EQ(probe(folder / "a.mkv", "a", "stream=codec_name,channels"),
              "pcm_s16le 6 pcm_s16le 1 pcm_s16le 10");
}

}  // namespace
}  // namespace gobo::test
