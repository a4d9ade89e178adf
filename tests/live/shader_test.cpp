// Users' shaders through the whole program.

#include <fmt/core.h>

#include "loopback.hpp"
#include "on_air.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;

class UserShader : public OnAir {
protected:
    /// By renaming, as editors save.
    void save(const std::string& inputs, const std::string& color, const std::string& more = "") {
        write_file(folder / "new", "/*{\"INPUTS\": [" + inputs + "]" + more +
                                       "}*/\nvoid main() {\ngl_FragColor = vec4(" + color +
                                       ") / 255.0;\n}\n");
        std::filesystem::rename(folder / "new", folder / "a.fs");
    }

    bool comes(Rgba color) {
        return eventually([&] { return tapped().shows(0.5, 0.5, color, 3); });
    }
};

TEST_F(UserShader, FiveSavesOfWhichOneIsBrokenAreFollowed) {
    save("", "200, 0, 0, 255");
    const Running show = start("run --size 32x32 --duration 200 -e ./a.fs -o tap.y4m --stats - --osc " +
                               free_port(SOCK_DGRAM));
    ASSERT_TRUE(comes({200, 0, 0})) << show->errors();
    for (const std::uint8_t level : {50, 100, 150, 200}) {
        save("", fmt::format("200, {}, 0, 255", level));
        ASSERT_TRUE(comes({200, level, 0})) << show->errors();
        if (level != 100) continue;
        save("", "oops");
        ASSERT_EVENTUALLY(has_said(show, "a.fs:3: "));
        ASSERT_TRUE(tap_goes_on());
        EXPECT_TRUE(tapped().shows(0.5, 0.5, {200, 100, 0}, 3));
    }
    stats_of(show);
    const std::string reds =
        tool("ffmpeg -v error -i tap.y4m -vf format=gbrp,extractplanes=r,scale=1:1 -f rawvideo -");
    EXPECT_TRUE(std::ranges::all_of(reds, [](std::uint8_t level) { return level > 190; }));
}

TEST_F(UserShader, AnEndlessLoopGivesWayToAFixAndToASignal) {
    const std::string port = free_port(SOCK_DGRAM);
    const auto save_loop = [&](const char* step, const char* color) {
        write_file(
            folder / "a.fs",
            fmt::format(
                R"(/*{{"INPUTS": [{{"NAME": "by", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 1}}]}}*/
                       void main() {{ float x = 0.0, sum = 0.0;
                       while (x < 1.0) {{ x += {}; sum += sin(sum + x + gl_FragCoord.x * gl_FragCoord.y); }}
                       gl_FragColor = vec4({}, 1.0) + sum / 1e9; }})",
                step, color));
    };
    save_loop("by", "1, 0, 0");
    const Running show =
        start("run --size 1280x720 --fps 5 --duration 200 -e ./a.fs -o tap.y4m --stats - --osc " + port);
    ASSERT_TRUE(comes({255, 0, 0})) << show->errors();

    // Saved with it, and then fixed.
    save_loop("0.0 * by", "1, 1, 1");
    ASSERT_TRUE(comes(black)) << show->errors();
    save_loop("by", "0, 0, 1");
    ASSERT_TRUE(comes({0, 0, 255})) << show->errors();

    // Brought on by a value.
    tool("oscsend 127.0.0.1 " + port + " /gobo/a/by f 0");
    ASSERT_TRUE(comes(black)) << show->errors();
    tool("oscsend 127.0.0.1 " + port + " /gobo/a/by f 1");
    ASSERT_TRUE(comes({0, 0, 255})) << show->errors();

    save_loop("0.0 * by", "1, 1, 1");
    ASSERT_TRUE(comes(black));
    EXPECT_GT(stats_of(show)["frames_out"], 10);
}

TEST_F(UserShader, APresetBringsOneInAndOscSetsItsPointAndFiresItsEvent) {
    const std::string port = free_port(SOCK_DGRAM);
    save(R"({"NAME": "at", "TYPE": "point2D", "MAX": [200, 200]}, {"NAME": "go", "TYPE": "event"})",
         "at, IMG_THIS_PIXEL(kept).b * 255.0 + (go ? 100.0 : 0.0), 255",
         R"(, "PASSES": [{"TARGET": "kept", "PERSISTENT": true}])");
    write_file(folder / "a.toml", "version = 1\n[[effect]]\nname = 'invert'\n");
    const Running show =
        start("run --size 32x32 --duration 200 --preset a.toml -o tap.y4m --stats - --osc " + port);
    ASSERT_TRUE(comes({255, 255, 255})) << show->errors();
    write_file(folder / "a.toml", "version = 1\n[[effect]]\nname = 'a.fs'\nparams.at = [0.5, 1]\n");
    ASSERT_TRUE(comes({100, 0, 0})) << show->errors();
    tool("oscsend 127.0.0.1 " + port + " /gobo/a/at ff 7 0.25");
    tool("oscsend 127.0.0.1 " + port + " /gobo/1/go");
    ASSERT_TRUE(comes({200, 150, 100})) << show->errors();
    ASSERT_TRUE(tap_goes_on());
    EXPECT_TRUE(comes({200, 150, 100}));
    stats_of(show);
}

TEST_F(UserShader, ASaveThatFailedForAnotherFileIsAppliedOnceThatIsFixed) {
    const std::string port = free_port(SOCK_DGRAM);
    const std::string menu = R"({"NAME": "m", "TYPE": "long", "VALUES": [50, 100, 200]})";
    save(menu, "oops");
    write_file(folder / "a.toml", "version = 1\neffect = []\n");
    const Running show =
        start("run --size 32x32 --duration 200 --preset a.toml -o tap.y4m --stats - --osc " + port);
    ASSERT_TRUE(tap_goes_on());
    write_file(folder / "a.toml", "version = 1\n[[effect]]\nname = 'a.fs'\n");
    ASSERT_EVENTUALLY(has_said(show, "a.fs:3: "));
    save(menu, "m, 0, 0, 255");
    ASSERT_TRUE(comes({50, 0, 0})) << show->errors();
    tool("oscsend 127.0.0.1 " + port + " /gobo/a/m i 100");
    ASSERT_TRUE(comes({100, 0, 0}));

    save(menu, "m, m, 0, 255", R"(, "IMPORTED": {"f": {"PATH": "f.png"}})");
    ASSERT_EVENTUALLY(has_said(show, "f.png"));
    ok("run demo --size 16x16 -o f.png");
    EXPECT_TRUE(comes({100, 100, 0})) << show->errors();
    stats_of(show);
}

TEST_F(UserShader, ASecondImageIsAnyPictureFileUprightAndNothingElse) {
    save(R"({"NAME": "other", "TYPE": "image"})", "IMG_THIS_PIXEL(other) * 255.0");
    draw_f();
    for (const std::string name : {"f.png", "f.jpg", "f.bmp", "f.webp", "f.tiff", "f.gif"}) {
        tool("ffmpeg -v error -i f.ppm -vf split[a][b];[a]palettegen[p];[b][p]paletteuse " + name);
        ok("run --size 160x96 -y -o out.png -e a.fs other=" + name);
        EXPECT_TRUE(shot("-i out.png").shows_f()) << name;
    }
    write_file(folder / "list.png", "ffconcat version 1.0\nfile f.png\n");
    EXPECT_THAT(gobo("run -o b.png -e a.fs other=list.png").err,
                HasSubstr("image 'other': 'list.png': it is not a picture"));
    EXPECT_FALSE(std::filesystem::exists(folder / "b.png"));
}

TEST_F(UserShader, APhotoIsTurnedAsItsExifSays) {
    GOBO_DATA_OR_SKIP(photo, "exif/Landscape_6.jpg");
    save(R"({"NAME": "other", "TYPE": "image"})", "IMG_SIZE(other) / 10.0, 0, 255");
    ok("run --size 8x8 -o out.png -e a.fs", {"other=" + photo});
    EXPECT_TRUE(shot("-i out.png").shows(0.5, 0.5, {180, 120, 0}, 0));
}

TEST_F(UserShader, HearsEachChannelAtTheFramesOwnTimeWhateverTheInterleaving) {
    save(R"({"NAME": "wave", "TYPE": "audio", "MAX": 1}, {"NAME": "bins", "TYPE": "audioFFT"})",
         "255.0 * vec3(abs(2.0 * IMG_PIXEL(wave, vec2(0.5)).r - 1.0), IMG_PIXEL(bins, vec2(128.5, 0.5)).r, "
         "IMG_PIXEL(bins, vec2(128.5, 1.5)).r), 255");
    // On the left, 3 kHz at 0.64 from 1 s to 2 s. That is bin 128 at 48 kHz.
    write_file(
        folder / "graph",
        "color=s=16x16:r=10:d=3[out0];aevalsrc='0.64*sin(6000*PI*t)*between(t,1,2)|0':s=48000:d=3[out1]");
    for (const std::string output : {"-c:a flac in.mkv", "-c:a pcm_s16le -chunk_duration 2000000 in.mov"}) {
        tool("ffmpeg -v error -f lavfi -graph_file graph -i x " + output);
        ok("run " + output.substr(output.rfind(' ') + 1) +
           " --start 0.5 --size 8x8 -e a.fs -y --codec ffv1 -o out.mkv");
        const std::string levels = tool("ffmpeg -v error -i out.mkv -vf format=rgb24,crop=1:1 -f rawvideo -");
        ASSERT_EQ(levels.size(), 3 * 25);
        for (int frame = 0; frame < 25; ++frame) {
            const Shot heard{{1, 1}, levels.substr(3 * frame, 3)};
            EXPECT_TRUE(heard.shows(0, 0, frame >= 5 && frame < 15 ? Rgba{163, 204, 0} : black, 2))
                << output << " " << frame;
        }
    }
}

TEST_F(UserShader, ItsInputsAreListedAsText) {
    save(
        R"({"NAME": "amount", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0, "MAX": 2, "LABEL": "How\u001b much"})",
        "amount");
    EXPECT_THAT(ok("effects a.fs"), testing::AllOf(HasSubstr("amount=0.4"), HasSubstr("How\\x1b much")));
    EXPECT_EQ(nlohmann::json::parse(ok("effects ./a.fs --json"))[0]["params"][0]["max"], 2);
    EXPECT_THAT(gobo("run demo -e a").err, HasSubstr("./a.fs"));
    set_variable("GOBO_SHADER_PATH", folder.path().c_str());
    EXPECT_THAT(ok("effects"), HasSubstr(folder / "a.fs"));
    ok("run --size 8x8 -e a amount=1 -o a.png");
}

TEST_F(UserShader, WithNoOpenGlTheMessageNamesThePackages) {
    set_variable("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json");
    const Outcome outcome = gobo("run demo -e crt -o a.mp4");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("apt install libegl1 libegl-mesa0 libgl1-mesa-dri"));
    EXPECT_THAT(folder.names(), testing::IsEmpty());
}

}  // namespace
}  // namespace gobo::test
