#include <csignal>
#include <set>

#include "loopback.hpp"
#include "wine.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST_F(Wine, TheZipNeedsOnlyWindowsAndHoldsItsLicences) {
    const std::set<std::string> windows_own{"advapi32", "bcrypt",   "d3d11",  "dxgi",  "gdi32",    "imm32",
                                            "iphlpapi", "kernel32", "msvcrt", "ole32", "oleaut32", "opengl32",
                                            "secur32",  "shell32",  "user32", "winmm", "ws2_32"};
    int programs = 0;
    int cameras = 0;
    for (const std::filesystem::path& file :
         std::filesystem::recursive_directory_iterator(in("GOBO_ZIP", ""))) {
        if (file.extension() != ".exe" && file.extension() != ".dll") continue;
        ++programs;
        for (std::string line : split(output_of({"x86_64-w64-mingw32-objdump", "-p", file}), '\n')) {
            if (!line.starts_with("\tDLL Name: ")) continue;
            std::ranges::transform(line, line.begin(), tolower);
            if (file.filename() == "obs-gobo.dll" && line.ends_with(" obs.dll")) continue;
            EXPECT_THAT(windows_own, testing::Contains(line.substr(11, line.size() - 15))) << file;
        }
        // Every program that lists cameras loads these.
        if (file.extension() == ".dll" && file.filename().string().find("camera") != std::string::npos) {
            ++cameras;
            EXPECT_LT(file_size(file), 100'000U);
        }
    }
    // So the stand-in for shared textures is not there.
    EXPECT_EQ(programs, 7);
    EXPECT_EQ(cameras, 2);

    const std::string readme = read_file(in("GOBO_ZIP", "README.txt"));
    EXPECT_THAT(readme, testing::AllOf(HasSubstr("General Public License"), HasSubstr("    x264 2:"),
                                       HasSubstr("    ffmpeg 7:")));
    for (const std::string& line : split(readme.substr(readme.find("snapshot")), '\n')) {
        if (!line.starts_with("    ")) continue;
        EXPECT_FALSE(
            read_file(in("GOBO_ZIP", "licences/" + line.substr(4, line.find(' ', 4) - 4) + ".txt")).empty());
    }
    EXPECT_THAT(zip("doctor"), testing::AllOf(HasSubstr("ok       Encoders"), HasSubstr("ok       Streams"),
                                              HasSubstr("ok       OpenGL")));
}

TEST_F(Wine, KernelEffectsEqualLinuxsPixels) {
    tool("ffmpeg -v error -f lavfi -i testsrc2=322x182:d=0.2 -pix_fmt yuv420p in.y4m");
    for (const std::string chain : {"-e ascii", "-e ascii cell=12 color=mono --backend gl", "-e edges",
                                    "-e sobel", "-e dither", "-e dither kernel=atkinson palette=pico-8",
                                    "-e dither palette=auto:16", "-e dither kernel=blue-noise"}) {
        EXPECT_TRUE(zip("run in.y4m " + chain + " -o -") == ok("run in.y4m " + chain + " -o -")) << chain;
    }
    zip("scatter --size 200x100 --count 500 -o windows.csv");
    ok("scatter --size 200x100 --count 500 -o linux.csv");
    EXPECT_EQ(read_file(folder / "windows.csv"), read_file(folder / "linux.csv"));
}

TEST_F(Wine, ShadersAndSkinRenderAsOnLinux) {
    for (const std::string chain :
         {"demo -e gameboy -e ripple", "demo -e gameboy -e ripple --backend gl", "-e skin"}) {
        zip("run " + chain + " --size 320x180 -y -o windows.png");
        ok("run " + chain + " --size 320x180 -y -o linux.png");
        EXPECT_LT(mean_difference(pixels_of("windows.png"), pixels_of("linux.png")), 0.1) << chain;
    }
}

TEST_F(Wine, ReadsWhatLinuxReads) {
    std::vector<std::string> files;
    for (const char* name : {"rotate_90.mp4", "odd_321x181_444.mp4", "interlaced_tff.ts", "mjpeg_422.avi",
                             "hdr_pq.mp4", "hdr_hlg.mov", "alpha_prores4444.mov", "alpha_vp9.webm",
                             "alpha_png.mov", "audio_first.mkv", "vidéo_日本語_🎥.mp4"}) {
        files.push_back(awkward(name));
    }
    for (const std::string name :
         {"a.jpg", "a.webp", "a.tiff", "a.bmp", "a.gif", "a.exr", "-c:v libsvtav1 av1.mp4"}) {
        tool("ffmpeg -v error -i " + awkward("reference.png") + " " + name);
        files.push_back(split(name, ' ').back());
    }
    for (const std::string& file : files) {
        zip("run -y -o windows.png", {file});
        ok("run -y -o linux.png", {file});
        EXPECT_LT(mean_difference(pixels_of("windows.png"), pixels_of("linux.png")), 0.1) << file;
    }
}

TEST_F(Wine, ReadsEveryKindOfPictureByAWildcardAndWritesTheNewerFormats) {
    output_of({"/usr/bin/python3", GOBO_PICTURE_MAKER}, here);
    const std::vector<std::string> names = folder.names();
    for (const std::string& name : names) std::filesystem::rename(folder / name, folder / (name + name));
    zip("run *.* -o windows/{name}.tif -o windows/{name}.webp -o windows/{name}.apng");
    ok("run . -o linux/{name}.png");
    EXPECT_EQ(output_of({"/usr/bin/python3", "-c", R"(
import pathlib
from PIL import Image, ImageChops, ImageStat
paths = list(pathlib.Path('windows').iterdir())
for path in paths:
    a, b = (Image.open(p).convert('RGBA').convert('RGBa') for p in [path, f'linux/{path.stem}.png'])
    if a.size != b.size or max(ImageStat.Stat(ImageChops.difference(a, b)).mean) > 1.5: print(path)
print(len(paths)))"},
                        here),
              fmt::format("{}\n", 3 * names.size()));
}

TEST_F(Wine, WritesEveryFormatWithSoundUnderAnyName) {
    std::filesystem::create_directory(folder / "Видео");
    zip("run -e ascii -o Видео\\é🎥.mp4 -o a.webm -o a.gif -o a.mkv --codec prores -o a.mov -o f%02d.png -o "
        "a.html",
        {awkward("pcm_audio.mov")});
    for (const char* name : {"Видео/é🎥.mp4", "a.webm", "a.gif", "a.mkv", "a.mov"})
        EXPECT_EQ(frames_in(name), 30) << name;
    EXPECT_TRUE(exists("f30.png"));
    zip("run F%02d.PNG -o again.gif");
    EXPECT_EQ(frames_in("again.gif"), 30);
    // Opus in, and AAC out.
    zip("run a.webm -o b.mov");
    const auto codecs = [&](const std::string& name) {
        return tool("ffprobe -v error -show_entries stream=codec_name -of csv=p=0 " + name);
    };
    EXPECT_EQ(codecs("Видео/é🎥.mp4") + codecs("a.webm") + codecs("b.mov"),
              "h264\naac\nvp9\nopus\nh264\naac\n");

    const Outcome refused = start_zip("run demo -o Видео/é🎥.mp4")->wait();
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, HasSubstr("é🎥.mp4' exists; add -y"));
    zip("run demo --size 64x --frames 2 -y -o Видео/é🎥.mp4");
    EXPECT_EQ(frames_in("Видео/é🎥.mp4"), 2);
}

TEST_F(Wine, AssetsAndPresetsMayHaveAnyNameAndGoBetweenSystems) {
    std::filesystem::create_directory(folder / "色");
    write_file(folder / "色/зима.hex", "000000\r\n80c0ff\r\n");
    std::filesystem::copy_file("/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf",
                               folder / "色/шрифт.ttf");
    zip("run demo --size 160x -e ascii ramp=·•● font=色\\шрифт.ttf -e dither palette=色\\зима.hex "
        "--save-preset ü.toml -o windows.png");
    ok("run demo --size 160x --preset ü.toml -o linux.png");
    EXPECT_EQ(mean_difference(pixels_of("windows.png"), pixels_of("linux.png")), 0);

    const std::string fonts = in("WINEPREFIX", "drive_c/windows/Fonts/mono.ttf");
    EXPECT_THAT(start_zip("run demo --size 160x -e ascii ramp=☺ -o a.txt")->wait().err, HasSubstr("☺"));
    std::filesystem::copy_file(folder / "色/шрифт.ttf", fonts);
    zip("run demo --size 160x -e ascii ramp=.☺ -o a.txt");
    std::filesystem::remove(fonts);
    EXPECT_THAT(read_file(folder / "a.txt"), HasSubstr("☺"));
}

TEST_F(Wine, PipesCarryBytesUnchanged) {
    const std::string clip = ok("run demo --size 160x90 --frames 5 -o - -o a.gif");
    write_file(folder / "a.y4m", clip);
    const auto piped = [&](const std::string& name) {
        return output_of({"sh", "-c", R"(cat "$1" | wine "$0" run - -o -)", in("GOBO_ZIP", "gobo.exe"), name},
                         here);
    };
    EXPECT_TRUE(piped("a.y4m") == clip);
    EXPECT_TRUE(piped("a.gif") == ok("run a.gif -o -"));
}

TEST_F(Wine, CtrlCFinishesTheFile) {
    const Running render =
        start_zip("run demo --size 320x180 --duration 1:00:00 -e ascii -o a.mp4 -o f%d.png");
    ASSERT_EVENTUALLY(exists("f3.png"));
    EXPECT_THAT(render->stop().err, HasSubstr("interrupted; the output holds the first"));
    EXPECT_GE(frames_in("a.mp4"), 3);
    EXPECT_THAT(folder.names(), Not(testing::Contains(testing::EndsWith(".part"))));
}

TEST_F(Wine, ALiveRecordingHasItsNameAtOnceAndPlaysAfterACrash) {
    const Running live = start_zip("run screen --size 160x -o a.mp4 -o tap.y4m");
    ASSERT_EVENTUALLY(exists("a.mp4") && tapped_frames() > 60) << live->errors();
    live->signal(SIGKILL);
    EXPECT_GT(frames_in("a.mp4"), 20);
}

TEST_F(Wine, OscAndSavedFilesSteerALiveRun) {
    const auto save = [&](const char* color) {
        write_file(folder / "flat.fs",
                   fmt::format("/*{{}}*/\r\nvoid main() {{ gl_FragColor = vec4({}, 1); }}\r\n", color));
    };
    save("1, 0, 0");
    const std::string port = free_port(SOCK_DGRAM);
    const Running live = start_zip(
        "run --size 64x64 -e .\\flat.fs -e invert --duration 600 -o tap.y4m --stats - --osc " + port);
    ASSERT_EVENTUALLY(tapped().shows(0.5, 0.5, {0, 255, 255})) << live->errors();
    tool("oscsend 127.0.0.1 " + port + " /gobo/invert/enabled F");
    ASSERT_EVENTUALLY(tapped().shows(0.5, 0.5, {255, 0, 0}));
    save("0, 0, 1");
    ASSERT_EVENTUALLY(tapped().shows(0.5, 0.5, {0, 0, 255})) << live->errors();
    EXPECT_GT(stats_of(live)["frames_out"], 0);
}

// Wine 8 refuses to capture from an output, so the system's sound is not tried.
TEST_F(Wine, AMicrophoneAndASoundFileMoveThePictureAndAreRecorded) {
    draw_f({32, 16});
    tool("ffmpeg -v error -f lavfi -i sine=d=60 tone.wav");
    write_file(folder / "listen.sh", R"(set -e
        pactl load-module module-null-sink sink_name=speakers
        pactl load-module module-remap-source master=speakers.monitor source_name=podium source_properties=device.description=Podium
        paplay -d speakers tone.wav &
        trap 'kill $!' EXIT
        wine "$GOBO_ZIP/gobo.exe" devices
        for audio in mic:podium tone.wav; do
            wine "$GOBO_ZIP/gobo.exe" run f.ppm --audio $audio --duration 2 -e sobel paper=000..f00:level gain=0 -o ${audio%%[:.]*}.mp4
        done)");
    EXPECT_THAT(output_of({GOBO_WITH_PIPEWIRE, "bash", "listen.sh"}, here), testing::HasSubstr("Podium"));
    for (const std::string name : {"mic", "tone"}) {
        EXPECT_TRUE(shot("-ss 1.8 -i " + name + ".mp4").shows(0.5, 0.5, {255, 0, 0}, 30)) << name;
        EXPECT_GT(std::ranges::max(tool("ffmpeg -v error -i " + name + ".mp4 -f s8 -")), 8) << name;
    }
}

TEST_F(Wine, SendsAStream) {
    draw_f();
    const std::string port = free_port(SOCK_STREAM);
    const Running live = start_zip("run f.ppm -o rtmp://127.0.0.1:" + port + "/live/key");
    EXPECT_TRUE(shot("-listen 1 -i rtmp://127.0.0.1:" + port + "/live/key").shows_f()) << live->errors();
}

}  // namespace
}  // namespace gobo::test
