#include "installed.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;

std::string with_library(const std::string& script) {
    return R"(export LD_LIBRARY_PATH=$PREFIX/lib PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig
        rgba() { ffmpeg -v error -i "$1" -f rawvideo -pix_fmt rgba - | cksum; }
        )" +
           script;
}

TEST_F(Installed, TheLibraryAndPluginsExportTheirOwnFunctionsAlone) {
    const auto exports = [&](const std::string& file) {
        return sh("nm -D --defined-only --format=just-symbols \"$PREFIX\"/lib/" + file + " | sort");
    };
    EXPECT_EQ(exports("libgobo.so.1"),
              sh(R"(cc -E -P "$PREFIX/include/gobo/gobo.h" | grep -oP '\bgobo_\w+(?=\()' | sort)"));
    EXPECT_THAT(lines_of(exports("frei0r-1/gobo.so")), testing::Each(testing::StartsWith("f0r_")));
    EXPECT_THAT(lines_of(exports("obs-plugins/obs-gobo.so")),
                testing::Each(testing::StartsWith("obs_module_")));
    EXPECT_THAT(sh(R"(readelf -d "$PREFIX"/lib/{frei0r-1,obs-plugins}/*.so | grep NEEDED)"),
                testing::Not(testing::ContainsRegex("gobo|libav|GL")));
}

TEST_F(Installed, TheCExampleBuildsWithPkgConfigAndWithCMake) {
    const std::string with_pkg_config = sh(with_library(R"sh(
        eval "cc -std=c99 -Wall -Wextra -pedantic -Werror '$SOURCE/examples/c/gradient.c' $(pkg-config --cflags --libs gobo)"
        ./a.out >a.pam; rgba a.pam)sh"));
    EXPECT_EQ(sh(with_library(R"(
        cmake -G Ninja -S "$SOURCE/examples/c" -B build -DCMAKE_PREFIX_PATH="$PREFIX" >&2 \
            -DCMAKE_DISABLE_FIND_PACKAGE_{hwy,fmt,PkgConfig,Freetype}=ON
        ninja -C build >&2
        printf 'version = 2\neffect = []' >plain.toml
        build/gradient plain.toml >plain.pam
        gobo run plain.pam -e ascii -o b.png; rgba b.png)")),
              with_pkg_config);
    EXPECT_THAT(attempt(with_library("./a.out asci")).err, HasSubstr("'ascii'"));
}

TEST_F(Installed, ThePythonExampleGivesWhatTheProgramGives) {
    const auto sums = lines_of(sh(with_library(R"(
        gobo run demo --size 321x200 -o in.png
        /usr/bin/python3 "$SOURCE/examples/python/look.py" in.png a.png dither palette=pico-8
        gobo run in.png -e dither palette=pico-8 -o b.png
        rgba a.png; rgba b.png; rgba in.png)")));
    EXPECT_EQ(sums.at(0), sums.at(1));
    EXPECT_NE(sums.at(0), sums.at(2));
}

class Frei0r : public Installed {
protected:
    Frei0r() {
        sh("mkdir in out; gobo run demo --size 320x240 --fps 25 --frames 20 -o 'in/%02d.png'");
        write_file(folder / "time.fs", "/*{}*/ void main() { gl_FragColor = vec4(vec3(TIME), 1); }");
    }

    Outcome host(const std::string& script) const {
        return attempt("export FREI0R_PATH=$PREFIX/lib/frei0r-1\n" + script);
    }

    Outcome ffmpeg(const std::string& filter) const {
        return host("ffmpeg -v error -i in/%02d.png -vf '" + filter + "' -f rawvideo -pix_fmt rgba -");
    }

    /// The first byte of each frame.
    static std::vector<int> reds(const std::string& frames) {
        std::vector<int> all;
        for (std::size_t at = 0; at < frames.size(); at += 320 * 240 * 4)
            all.push_back(static_cast<std::uint8_t>(frames[at]));
        return all;
    }
};

TEST_F(Frei0r, InFfmpegItGivesWhatTheProgramGives) {
    sh("gobo run in/%02d.png --fps 25 --preset matrix -o 'out/%02d.png'");
    const std::string expected = sh("ffmpeg -v error -i out/%02d.png -f rawvideo -pix_fmt rgba -");
    EXPECT_EQ(expected.size(), 20 * 320 * 240 * 4);
    EXPECT_TRUE(ffmpeg("frei0r=gobo:matrix").out == expected);
    EXPECT_TRUE(ffmpeg("frei0r=gobo:matrix|0").out == ffmpeg("null").out);
    EXPECT_THAT(reds(ffmpeg("frei0r=gobo:invert|0.5").out), testing::Each(testing::AnyOf(127, 128)));
}

TEST_F(Frei0r, AFrameWithPaddedRowsIsRenderedThoughFfmpegMayLoseItsTime) {
    const std::string scaled = "scale=426:240,format=rgba,";
    const Outcome outcome = ffmpeg(scaled + "frei0r=gobo:invert");
    EXPECT_EQ(outcome.err, "");
    EXPECT_EQ(reds(outcome.out).at(0), reds(ffmpeg(scaled + "negate").out).at(0));
}

TEST_F(Frei0r, ALookThatFailsGivesBlackAndOneMessage) {
    const Outcome outcome = ffmpeg("frei0r=gobo:matrx");
    EXPECT_EQ(outcome.err, "gobo: there is no effect or preset 'matrx'; did you mean 'matrix'?\n");
    EXPECT_THAT(reds(outcome.out), testing::AllOf(testing::SizeIs(20), testing::Each(0)));
}

TEST_F(Frei0r, TimeIsInSecondsInBothHostsAndMeltMaySeekBackward) {
    EXPECT_THAT(reds(ffmpeg("frei0r=gobo:time.fs,select=not(mod(n\\,5)),setpts=N").out),
                testing::ElementsAre(0, 51, 102, 153));
    // One filtered clip, which the playlist cuts into twice.
    const auto melt = [&](const std::string& look) {
        write_file(folder / "cuts.mlt", fmt::format(R"(<mlt><profile width="320" height="240" progressive="1"
            frame_rate_num="25" frame_rate_den="1" sample_aspect_num="1" sample_aspect_den="1"/>
            <producer id="clip" out="19"><property name="resource">clip.mkv</property>
              <filter><property name="mlt_service">frei0r.gobo</property><property name="0">{}</property></filter></producer>
            <playlist><entry producer="clip" in="3" out="18"/><entry producer="clip" in="3" out="18"/></playlist></mlt>)",
                                                    look));
        // On a busy machine, melt at times writes nothing or hangs. It does so with frei0r's own cartoon too.
        const Outcome outcome = host(R"(ffmpeg -v error -y -i in/%02d.png -c:v png clip.mkv
            rm -f out.mkv
            for _ in {1..8}; do
                timeout -s KILL 20 melt -quiet cuts.mlt -consumer avformat:out.mkv vcodec=png pix_fmt=rgba \
                    mlt_image_format=rgba an=1 real_time=-1 >&2 || [ $? = 137 ]
                [ ! -s out.mkv ] || break
            done
            ffmpeg -v error -i out.mkv -f rawvideo -pix_fmt rgba -)");
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.out;
    };
    const std::vector<int> times = reds(melt("time.fs"));
    ASSERT_EQ(times.size(), 32);
    for (int i = 0; i < 32; ++i) EXPECT_NEAR(times[i], 255.0 * (3 + i % 16) / 25, 1) << i;
    // dither holds still, so it would show what it had seen before the seek.
    const std::string twice = melt("dither");
    EXPECT_TRUE(twice.substr(0, twice.size() / 2) == twice.substr(twice.size() / 2));
}

}  // namespace
}  // namespace gobo::test
