// Damaged inputs, outputs that would replace what a run reads, and what must not show.

#include <fmt/core.h>

#include "program.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;

class Safety : public Cli {
protected:
    void make(const std::string& name, int frames) {
        output_of(
            split(fmt::format("ffmpeg -v error -f lavfi -i testsrc2=320x180,noise=alls=9 -frames:v {} {}",
                              frames, name),
                  ' '),
            here);
    }

    /// Gives the name of a copy that ends half way, at a multiple of `unit`.
    std::string cut(const std::string& name, std::size_t unit = 1) {
        const std::string bytes = read_file(folder / name);
        write_file(folder / ("cut-" + name), bytes.substr(0, bytes.size() / 2 / unit * unit));
        return "cut-" + name;
    }

    std::string decoded(const std::string& name, const std::string& format) {
        return output_of({"ffmpeg", "-v", "error", "-i", name, "-f", "rawvideo", "-pix_fmt", format, "-"},
                         here);
    }
};

TEST_F(Safety, ACutStillIsAnErrorAsAnInputAndAsAnEffectsPicture) {
    for (const std::string name : {"a.jpg", "a.png", "a.gif", "a.webp", "a.bmp", "a.tiff", "a.ppm"}) {
        make(name, 1);
        write_file(folder / ("padded-" + name), read_file(folder / name) + std::string(9, '\0'));
        for (const std::string& whole : {name, "padded-" + name}) ok("run -o null " + whole);
        EXPECT_EQ(gobo("run -o out.png " + cut(name)).status, 1) << name;
        EXPECT_EQ(gobo("scatter --count 9 " + cut(name)).status, 1) << name;
    }
    EXPECT_FALSE(std::filesystem::exists(folder / "out.png"));
}

TEST_F(Safety, ACutVideoKeepsWhatDecodesBesideTheOldFileAndExitsWith3) {
    write_file(folder / "out.y4m", "precious");
    for (const auto& [name, unit] : {std::pair("a.gif", 1),
                                     {"a.ts", 1},
                                     {"a.ts", 188},
                                     {"a.mkv", 1},
                                     {"a.avi", 1},
                                     {"a.h264", 1},
                                     {"a.ogv", 1},
                                     {"a.m2ts", 1},
                                     {"a.y4m", 1}}) {
        SCOPED_TRACE(name);
        if (!std::filesystem::exists(folder / name)) make(name, 30);
        ok("run -o null", {name});
        const Outcome outcome = gobo("run -q -y -o out.y4m " + cut(name, unit));
        EXPECT_EQ(outcome.status, 3);
        EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("could be decoded"), HasSubstr("out.partial.y4m")));
        EXPECT_THAT(frames_in("out.partial.y4m"), testing::AllOf(testing::Ge(1), testing::Lt(30)));
        EXPECT_EQ(read_file(folder / "out.y4m"), "precious");
        std::filesystem::remove(folder / "out.partial.y4m");
    }
    for (const std::string name : {"a.gif", "a.ts", "a.ogv"}) {
        write_file(folder / ("padded-" + name), read_file(folder / name) + std::string(512, '\0'));
        ok("run -o null padded-" + name);
    }
}

TEST_F(Safety, SoDoesAPlaylistThatLacksAPiece) {
    for (const std::string name : {"a.mkv", "a.gif", "a.ts"}) {
        make(name, 20);
        for (const std::string& first : {name, cut(name)}) {
            write_file(folder / "a.ffconcat",
                       fmt::format("ffconcat version 1.0\nfile {}\nfile {}\n", first, name));
            EXPECT_EQ(gobo("run a.ffconcat -o null").status, first == name ? 0 : 3) << first;
        }
    }
    make("-g 10 -hls_time 0.4 -hls_list_size 0 p.m3u8", 40);
    ok("run p.m3u8 -o null");
    std::filesystem::remove(folder / "p1.ts");
    EXPECT_EQ(gobo("run p.m3u8 -o null").status, 3);
}

TEST_F(Safety, NoOutputReplacesWhatTheRunReadsOrAnotherOutput) {
    make("my.mp4", 2);
    make("t.png", 1);
    write_file(folder / "list.ffconcat", "ffconcat version 1.0\nfile 'inner.ffconcat'\n");
    write_file(folder / "inner.ffconcat", "ffconcat version 1.0\r\n  file 'm'y.mp4\r\n");
    write_file(folder / "two.txt", "000000\nffffff\n");
    write_file(folder / "a.fs", R"(/*{"IMPORTED": {"t": {"PATH": "t.png"}}}*/ void main() {})");
    write_file(folder / "p.toml", "version = 1\n[[effect]]\nname = 'dither'\nparams.palette = 'two.txt'\n");
    const auto contents = [&] {
        std::string all;
        for (const std::string& name : folder.names()) all += name + read_file(folder / name);
        return all;
    };
    const std::string before = contents();
    for (const std::string arguments :
         {"list.ffconcat -o my.mp4", "demo --preset p.toml -o two.txt",
          "demo --preset p.toml -o null --stats two.txt", "demo --preset p.toml -o null --stats p.toml",
          "--preset p.toml --save-preset two.txt", "demo -e a.fs -o t.png",
          "demo -e a.fs -o null --stats a.fs", "demo -o h%d.png -o h1%d.png",
          "demo -o h7.png -o ./h%d.png"}) {
        const Outcome outcome = gobo("run -y --frames 1 " + arguments);
        EXPECT_NE(outcome.status, 0) << arguments;
        EXPECT_THAT(outcome.err, testing::ContainsRegex("is also|the same file")) << arguments;
    }
    EXPECT_TRUE(contents() == before);
}

TEST_F(Safety, NothingLiesUnderTheClearPixelsOfAscii) {
    make("in.y4m", 1);
    for (const std::string job : {"demo --size 320x180", "in.y4m", "in.y4m --backend gl"}) {
        ok("run " + job + " -e ascii background=00000000 -y --frames 1 --codec ffv1 -o a.mkv");
        const bool rgb = job.starts_with("demo");
        const std::string bytes = decoded("a.mkv", rgb ? "gbrap" : "yuva420p");
        constexpr std::size_t pixels = 320 * 180;
        int clear = 0;
        for (std::size_t i = 0; i < pixels; ++i) {
            if (bytes[bytes.size() - pixels + i] != 0) continue;
            ++clear;
            ASSERT_EQ(bytes[i], rgb ? 0 : 16) << job;
        }
        EXPECT_GT(clear, pixels / 3);
    }
}

TEST_F(Safety, AMistypedUrlIsNotRepeated) {
    for (const char* arguments : {"demo -o rtmp:/127.0.0.1/live/KEY", "demo -o ://127.0.0.1/KEY",
                                  "demo -o 127.0.0.1/live/KEY", "rtsp:/user:KEY@127.0.0.1/a -o null"}) {
        const Outcome outcome = gobo(std::string("run ") + arguments);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, testing::AllOf(testing::ContainsRegex("two slashes|begin it with"),
                                                testing::Not(HasSubstr("KEY"))));
    }
}

TEST_F(Safety, ABakedLightmapHasItsOwnSizeAndNeverBars) {
    const std::string bake = "run -e skin view=baked lightmap=64 ";
    ok(bake + "-o own.png");
    ok(bake + "--size 192x64 -o wide.png");
    const std::string own = decoded("own.png", "rgb24");
    const std::string wide = decoded("wide.png", "rgb24");
    ASSERT_EQ(own.size(), 64 * 64 * 3);
    // The middle one of each three pixels lies on a texel.
    for (std::size_t i = 0; i < own.size(); ++i)
        ASSERT_NEAR(static_cast<std::uint8_t>(own[i]), static_cast<std::uint8_t>(wide[i / 3 * 9 + 3 + i % 3]),
                    1)
            << i;
}

}  // namespace
}  // namespace gobo::test
