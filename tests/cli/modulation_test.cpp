#include <fmt/core.h>

#include "drum_loop.hpp"
#include "program.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;

class Modulation : public Cli {
protected:
    Modulation() {
        write_file(folder / "Meter.fs", R"(/*{"INPUTS": [{"NAME": "value", "TYPE": "float", "MAX": 1}]}*/
            void main() { gl_FragColor = vec4(vec3(value), 1.0); })");
    }

    std::string ffmpeg(const std::string& words) {
        return output_of(split("ffmpeg -v error " + words, ' '), here);
    }

    void write_drums(int bars) {
        loop = drum_loop(synthetic_kit(), 128, bars);
        write_file(folder / "drums.raw",
                   {reinterpret_cast<const char*>(loop.samples.data()), sizeof(float) * loop.samples.size()});
        ffmpeg("-f f32le -ar 48000 -i drums.raw drums.wav");
    }

    /// One byte for each frame.
    std::string levels(const std::string& input, const std::string& source, const std::string& more = "") {
        ok(fmt::format("run {} --size 16x16 -e ./Meter.fs value=0..1:{}{} -y --codec ffv1 -o levels.mkv",
                       input, source, more));
        return ffmpeg("-i levels.mkv -vf scale=1:1,format=gray -fps_mode passthrough -f rawvideo -");
    }

    /// When the first sample above a tenth of full scale comes, by the file's own timestamps.
    double first_hit(const std::string& name) {
        const std::string bytes =
            ffmpeg("-i " + name + " -af aresample=48000:async=1:first_pts=0 -ac 1 -f s8 -");
        const auto loud = std::ranges::find_if(
            bytes, [](char byte) { return std::abs(static_cast<signed char>(byte)) > 12; });
        return static_cast<double>(loud - bytes.begin()) / drum_rate;
    }

    double sound_length(const std::string& name) {
        return static_cast<double>(ffmpeg("-i " + name + " -ar 8000 -ac 1 -f s8 -").size()) / 8000;
    }

    DrumLoop loop;
};

TEST_F(Modulation, ASoundFileIsAnInputWhoseHitsShowInTheirOwnFrames) {
    write_drums(1);
    ffmpeg("-i drums.wav drums.mp3");
    const std::string shown = levels("drums.mp3", "onset:0s:0s");
    EXPECT_NEAR(static_cast<double>(shown.size()), 30 * 2.875, 2.5);
    for (const double time : loop.hits) {
        const auto frame = static_cast<std::size_t>(30 * time);
        EXPECT_NE(shown.substr(frame, 2), std::string(2, 0)) << time;
    }
    EXPECT_EQ(shown.substr(0, 14), std::string(14, 0));
    ok("run drums.mp3 --size 64x36 -e ascii -o video.mp4");
    EXPECT_NEAR(first_hit("video.mp4"), 0.5, 0.005);
    EXPECT_NEAR(sound_length("video.mp4"), 2.875, 0.06);
}

TEST_F(Modulation, AudioTakesThePlaceOfTheInputsSoundAndIsCutToIt) {
    write_drums(2);
    ffmpeg("-f lavfi -i testsrc=64x36:30:d=2 -f lavfi -i sine=d=2 clip.mp4");
    ok("run clip.mp4 --audio drums.wav --start 0.2 -o out.mp4");
    EXPECT_NEAR(first_hit("out.mp4"), 0.3, 0.005);
    EXPECT_NEAR(sound_length("out.mp4"), 1.8, 0.03);

    ffmpeg("-i clip.mp4 -frames:v 1 cover.png");
    ok("run cover.png --audio drums.wav -o still.mp4");
    EXPECT_NEAR(frames_in("still.mp4"), 30 * 4.75, 1);
    ok("run drums.wav --size 16x16 --loop --duration 7 -o looped.mp4");
    EXPECT_NEAR(sound_length("looped.mp4"), 7, 0.03);
    ok("run clip.mp4 --audio drums.wav --mute -o mute.mp4");
    EXPECT_NE(run(split("ffmpeg -i mute.mp4 -vn -f null -", ' '), here).status, 0);
}

TEST_F(Modulation, ARangeGetsTheValuesOfAWholeRun) {
    write_drums(10);
    // It gets quieter, so the gain depends on what came long before.
    ffmpeg("-i drums.wav -af volume=pow(0.85\\,t):eval=frame fading.flac");
    ffmpeg("-f lavfi -i color=s=16x16:r=30:d=19 -i fading.flac -g 300 -c:a alac clip.mov");
    for (const auto& [input, source] :
         {std::pair("clip.mov", "bass:0s:1s"), std::pair("fading.flac", "level"),
          std::pair("clip.mov", "noise:1beat")}) {
        const std::string whole = levels(input, source, " --bpm 128");
        const std::string part = levels(input, source, " --bpm 128 --start 17 --duration 1");
        EXPECT_EQ(part, whole.substr(17 * 30, 30)) << input << " " << source;
        EXPECT_NE(part, std::string(30, part[0]));
    }
}

TEST_F(Modulation, AStructuralParameterMovesWithEveryFrameKeptInEveryKindOfOutput) {
    ffmpeg("-f lavfi -i testsrc=160x96:30:d=1,format=yuv420p clip.mp4");
    ok("run clip.mp4 -e ascii mix=0..1:ramp:0.5s cell=32@0s,5@0.5s,9@1s -o a.mp4 -o a.gif -o a.y4m -o "
       "a.html");
    for (const char* name : {"a.mp4", "a.gif", "a.y4m"}) EXPECT_EQ(frames_in(name), 30) << name;
    // The output has alpha, though its first frame needs none.
    ok("run clip.mp4 -e ascii background=000000ff..00000000:ramp:0.5s -o f%02d.png");
    const auto alpha = [&](const std::string& name) {
        return ffmpeg("-i " + name + " -vf format=rgba,alphaextract -f rawvideo -");
    };
    EXPECT_EQ(alpha("f01.png").find('\0'), std::string::npos);
    EXPECT_NE(alpha("f30.png").find('\0'), std::string::npos);
}

TEST_F(Modulation, RoomNoiseHasNoOnset) {
    GOBO_DATA_OR_SKIP(clip, "real/selfie_head_sound_360p.mp4");
    const std::string shown = levels(clip, "onset");
    EXPECT_GT(shown.size(), 30U);
    EXPECT_EQ(shown, std::string(shown.size(), 0));
}

TEST_F(Modulation, MistakesAreNamedAndNoSoundIsLost) {
    write_drums(1);
    ffmpeg("-i drums.wav drums.mkv");
    ok("run demo --size 16x16 -o a.png");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"demo --audio drums.mkv -y -o drums.mkv", "is also the input"},
        {"drums.wav --audio drums.mkv -o null", "is sound already"},
        {"demo --audio a.png -o null", "it has no sound"},
        {"demo --audio microphone -o null", "mic, mic:NAME or system"},
        {"drums.wav --start 9 -o null", "past the end"},
        {"demo --fade 1 -o a.mp4", "mix=0..1:ramp:2s"},
        {"demo --bpm 0 -o null", "--bpm must be a number from 20 to 400"},
        {"demo --midi nano -o null", "--midi=nano"},
        {"demo -e ascii cell=8..24:sine -o null", "cell=8..24:sine:2s"}};
    for (const auto& [arguments, cause] : cases) {
        const Outcome outcome = gobo("run " + arguments);
        EXPECT_NE(outcome.status, 0) << arguments;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
    EXPECT_THAT(gobo("run a.png -e ascii mix=0..1:bass -o null").err, HasSubstr("give --audio"));
    EXPECT_THAT(gobo("run a.png -e ascii mix=0..1:cc:1 -o null").err, HasSubstr("without --midi"));
}

}  // namespace
}  // namespace gobo::test
