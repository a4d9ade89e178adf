// Dithering from file to file, as FFmpeg reads the results.

#include <fmt/core.h>

#include "float_picture.hpp"
#include "program.hpp"

namespace gobo::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

class DitherCli : public Cli {
protected:
    std::string decoded(const std::string& path, const std::string& pixels) {
        return output_of(
            {"ffmpeg", "-v", "error", "-i", path, "-vsync", "0", "-pix_fmt", pixels, "-f", "rawvideo", "-"},
            here);
    }

    void make(const std::string& name, const std::string& source) {
        output_of({"ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, name}, here);
    }

    static std::vector<std::string> as_hex(std::string_view bytes) {
        std::vector<std::string> colors;
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            if (i % 3 == 0) colors.emplace_back();
            colors.back() += fmt::format("{:02x}", static_cast<std::uint8_t>(bytes[i]));
        }
        return colors;
    }

    /// Empty for a true colour PNG.
    std::vector<std::string> png_palette(const std::string& name) {
        const std::string bytes = read_file(folder / name);
        if (bytes.at(25) != 3) return {};
        const std::size_t at = bytes.find("PLTE");
        return as_hex(bytes.substr(at + 4, static_cast<std::uint8_t>(bytes[at - 2]) * 256 +
                                               static_cast<std::uint8_t>(bytes[at - 1])));
    }
};

TEST_F(DitherCli, EveryPublicPaletteFileHoldsWhatItIsKnownTo) {
    GOBO_DATA_OR_SKIP(palettes, "palettes");
    for (const char* row :
         {"arne-v20-16.act 16 000000 b2dcef", "arne-v20-16.pal 16 000000 b2dcef", "db32.act 32 000000 8a6f30",
          "db32.gpl 32 000000 8a6f30", "pear36.hex 36 5e315b ffb5b5", "pear36-sep-rn.gpl 36 5e315b ffb5b5",
          "pear36-transparency.hex 36 5e315b ffb5b5", "db16-comments.gpl 16 140c1c deeed6",
          "DB16.pal 16 d04648 d2aa99", "sweetie-16-32x.png 16 1a1c2c 333c57", "PaintNet.txt 96 000000 7f0037",
          "atari-7800-palette.pal 256 000000 ffd498", "PLAYPAL.lmp 256 000000 a76b6b"}) {
        const std::string name = split(row, ' ')[0];
        ok("run demo --size 32x18 -y -o a.png -e dither", {fmt::format("palette={}/{}", palettes, name)});
        const std::vector<std::string> colors = png_palette("a.png");
        EXPECT_EQ(fmt::format("{} {} {} {}", name, colors.size(), colors.at(0), colors.back()), row);
    }
    EXPECT_THAT(gobo("run demo -o b.png -e dither", {"palette=" + palettes + "/empty.pal"}).err,
                HasSubstr("no colours"));
    for (const auto& [name, file] : {std::pair("db16", "db16-comments.gpl"),
                                     {"db32", "db32.gpl"},
                                     {"sweetie-16", "sweetie-16-32x.png"}}) {
        ok("run demo --size 32x18 -y -o a.png -e dither palette="s + name);
        ok("run demo --size 32x18 -y -o b.png -e dither", {fmt::format("palette={}/{}", palettes, file)});
        EXPECT_EQ(png_palette("a.png"), png_palette("b.png")) << name;
    }
}

TEST_F(DitherCli, TheSameColoursAsHexGimpAndAStripGiveTheSamePicture) {
    write_file(folder / "p.hex", "ff8800\n001133\nffffff\n");
    write_file(folder / "p.gpl", "GIMP Palette\n255 136 0\n0 17 51\n255 255 255\n");
    write_file(folder / "p.ppm", "P6 3 1 255\n\xff\x88\x00\x00\x11\x33\xff\xff\xff"s);
    ok("run p.ppm -o p.png");
    for (const std::string kind : {"hex", "gpl", "png"})
        ok(fmt::format("run demo --size 96x54 -e dither palette=p.{0} -o {0}.png", kind));
    EXPECT_THAT(png_palette("hex.png"), testing::ElementsAre("ff8800", "001133", "ffffff"));
    EXPECT_EQ(read_file(folder / "gpl.png"), read_file(folder / "hex.png"));
    EXPECT_EQ(read_file(folder / "png.png"), read_file(folder / "hex.png"));
    EXPECT_THAT(gobo("run demo -e dither palette=p.png -y -o p.png").err, HasSubstr("also an input"));
    write_file(folder / "bad.hex", "ff8800\n\n00113\n");
    EXPECT_THAT(gobo("run demo -e dither palette=bad.hex -o null").err, HasSubstr("'bad.hex': line 3"));
}

TEST_F(DitherCli, AGifHasThePalettesOrderAndTheVeryPixels) {
    ok("run demo --size 96x54 --frames 6 -e dither palette=ffffff,ff004d,000000,29adff -o a.gif -o a%d.png");
    EXPECT_THAT(as_hex(read_file(folder / "a.gif").substr(13, 12)),
                testing::ElementsAre("ffffff", "ff004d", "000000", "29adff"));
    EXPECT_TRUE(decoded("a.gif", "rgb24") == decoded("a%d.png", "rgb24"));
}

TEST_F(DitherCli, AGifIsRightWhenAPaletteGoesAndComesBack) {
    make("in%d.png",
         "color=s=32x32:r=3:d=1,format=rgb24,geq=r='if(eq(N,1),0,255)':g='if(lt(X,16),0,255)':b=0");
    for (const std::string effect : {"", " -e dither palette=auto:2"}) {
        ok("run in%d.png -y -o a.gif" + effect);
        EXPECT_TRUE(decoded("a.gif", "rgb24") == decoded("in%d.png", "rgb24")) << effect;
    }
}

TEST_F(DitherCli, TransparencyTakesEntriesUntilThereAreNoneLeft) {
    make("holes.png", "color=s=64x32:r=1:d=1,format=rgba,geq=r=X*4:g=X*4:b=X*4:a='if(lt(Y,8),0,255)'");
    make("soft.png", "color=s=256x32:r=1:d=1,format=rgba,geq=r=Y*8:g=Y*8:b=Y*8:a=X");
    const auto alphas = [&](const std::string& name) {
        std::string bytes = decoded(name, "rgba");
        for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = bytes[i | 3];
        return bytes;
    };
    EXPECT_EQ(gobo("run holes.png -e dither levels=255 -o a.png -o a.gif").err, "");
    EXPECT_EQ(png_palette("a.png").size(), 256);
    EXPECT_THAT(gobo("run holes.png -e dither levels=256 -o b.png -o b.gif").err,
                HasSubstr("256 colours and transparency"));
    for (const char* name : {"a.png", "a.gif", "b.png", "b.gif"})
        EXPECT_TRUE(alphas(name) == alphas("holes.png")) << name;
    ok("run soft.png -e dither -o c.png");
    EXPECT_TRUE(alphas("c.png") == alphas("soft.png"));
    const Outcome many =
        gobo("run demo --size 64x36 --frames 3 -e dither color=source levels=7 -o d.png -o d.gif");
    EXPECT_THAT(split(many.err, '\n'), testing::ElementsAre(HasSubstr("warning: 343 colours")));
    EXPECT_EQ(frames_in("d.gif"), 3);
    for (const char* name : {"b.png", "c.png", "d.png"})
        EXPECT_THAT(png_palette(name), testing::IsEmpty()) << name;
}

TEST_F(DitherCli, AFixedWebcamHoldsStillAndKeepsItsTone) {
    GOBO_DATA_OR_SKIP(clip, "real/webcam_static_book_480p.mkv");
    constexpr int frames = 30;
    const auto render = [&](const std::string& effect, const std::string& pixels) {
        ok(fmt::format("run --frames {} -y -o f%d.png{}", frames, effect), {"--", clip});
        return decoded("f%d.png", pixels);
    };
    const auto picture = [](const std::string& video, int frame, int channel = 0) {
        const int channels = static_cast<int>(video.size()) / (frames * 640 * 480);
        return FloatPicture(
            reinterpret_cast<const std::uint8_t*>(&video[frame * 640 * 480 * channels + channel]), 640, 480,
            channels);
    };
    const std::string input = render("", "rgb24");
    const std::string luma = decoded("f%d.png", "gray");
    const std::string steady = render(" -e dither", "gray");
    const std::string boiling = render(" -e dither stable=off", "gray");
    Flips few;
    Flips many;
    for (int i = 5; i < frames; i += 6) {
        few.add(picture(luma, i) - picture(luma, i - 1), picture(steady, i) - picture(steady, i - 1));
        many.add(picture(luma, i) - picture(luma, i - 1), picture(boiling, i) - picture(boiling, i - 1));
        EXPECT_LT(tone_error(picture(steady, i), picture(luma, i)), 3);
    }
    EXPECT_LT(few.percent(), 0.5);
    EXPECT_GT(many.percent(), 30);

    const std::string held = render(" -e dither palette=teletext", "rgb24");
    const std::string fresh = render(" -e dither palette=teletext stable=off", "rgb24");
    for (int c = 0; c < 3; ++c) {
        const FloatPicture truth = picture(input, frames - 1, c);
        EXPECT_LT(tone_error(picture(held, frames - 1, c), truth),
                  tone_error(picture(fresh, frames - 1, c), truth) + 1.5);
    }
}

}  // namespace
}  // namespace gobo::test
