// Pictures as cameras and editors save them.

#include "pillow.hpp"

namespace gobo::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Pictures = WithPillow;

TEST_F(Pictures, EveryWayOfSavingGivesTheSameUprightSrgbPicture) {
    output_of({"/usr/bin/python3", GOBO_PICTURE_MAKER}, here);
    const std::vector<std::string> names = folder.names();
    ASSERT_GT(names.size(), 60);
    // Their names differ only in their extensions.
    for (const std::string& name : names) std::filesystem::rename(folder / name, folder / (name + name));
    EXPECT_EQ(gobo("run . -o out/{name}.png").err, "");
    EXPECT_EQ(python(R"(
import glob
wanted = [(200, 40, 40), (40, 160, 60), (50, 60, 190), (240, 240, 240)]
names = sorted(glob.glob('out/*'))
for name in names:
    picture = frames(name)[0]
    alphas = [255, 0, 128, 0] if 'clear-' in name else [255] * 4
    for place, color, alpha in zip([(40, 30), (150, 30), (40, 100), (150, 100)], wanted, alphas):
        found = picture.getpixel(place) if picture.size == (192, 128) else (0,) * 4
        if abs(found[3] - alpha) > 1 or (alpha and max(abs(a - b) for a, b in zip(found, color)) > 5):
            print(name, picture.size, found)
print(len(names)))"),
              std::to_string(names.size()));
}

TEST_F(Pictures, AnInterlacedPngIsNotDeinterlaced) {
    python(
        "p = Image.frombytes('P', (32, 32), (b'\\0' * 32 + b'\\1' * 32) * 16)\n"
        "p.putpalette([200, 0, 0, 0, 0, 200]); p.save('a.png')");
    tool("ffmpeg -v error -i a.png -flags +ildct b.png");
    ok("run b.png -o c.png");
    EXPECT_EQ(python("print(Image.open('b.png').info['interlace'], same('c.png', 'a.png'))"), "1 True");
}

// By the published matrices, Display P3's 212, 55, 46 is sRGB's 230, 30, 30.
TEST_F(Pictures, WidePrimariesAreConvertedAndUsualOnesLeftAlone) {
    python("Image.new('RGB', (64, 64), (212, 55, 46)).save('a.png')");
    const std::string video =
        "ffmpeg -v error -y -i a.png -pix_fmt yuv444p -crf 0 -vf scale=out_color_matrix=bt709,"
        "setparams=colorspace=bt709:color_trc=iec61966-2-1:color_primaries=";
    tool(video + "smpte432 p3.mp4");
    tool(video + "bt709 usual.mp4");
    tool("avifenc -s 10 --min 0 --max 0 --cicp 12/13/6 a.png tagged.avif");
    ok("run p3.mp4 usual.mp4 tagged.avif -o {name}.png");
    EXPECT_THAT(pixel("p3.png", 9, 9), is_near({230, 30, 30, 255}, 4));
    EXPECT_THAT(pixel("tagged.png", 9, 9), is_near({230, 30, 30, 255}, 4));
    EXPECT_THAT(pixel("usual.png", 9, 9), is_near({212, 55, 46, 255}, 2));
    ok("run p3.mp4 -o again.mp4");
    EXPECT_EQ(tool("ffprobe -v error -show_entries stream=color_primaries -of csv=p=0 again.mp4"), "bt709\n");
}

TEST_F(Pictures, InksGoThroughTheirPressProfile) {
    const std::vector<double> wanted = numbers(R"(
from PIL import ImageCms
press = '/usr/share/color/icc/ghostscript/default_cmyk.icc'
inks = Image.new('CMYK', (16, 16), (255, 20, 0, 10))
inks.save('a.jpg', quality=100, icc_profile=open(press, 'rb').read())
inks.save('b.tif', icc_profile=open(press, 'rb').read())
print(*ImageCms.profileToProfile(inks, press, ImageCms.createProfile('sRGB'), outputMode='RGB').getpixel((0, 0)), 255))");
    ok("run a.jpg b.tif -o {name}.png");
    for (const char* name : {"a.png", "b.png"}) EXPECT_THAT(pixel(name, 3, 3), is_near(wanted, 3));
    EXPECT_LT(wanted.at(1), 200);
}

TEST_F(Pictures, ScalingLeavesNoFringe) {
    python(
        "from PIL import ImageDraw\np = Image.new('RGBA', (200, 200))\n"
        "ImageDraw.Draw(p).ellipse((20, 20, 180, 180), 'white'); p.save('a.png')");
    tool("ffmpeg -v error -i a.png -c:v ffv1 -pix_fmt yuva444p a.mkv");
    for (const char* arguments : {"a.png --size 50x", "a.png --size 333x", "a.mkv --size 50x"}) {
        ok(fmt::format("run {} -y -o b.png", arguments));
        EXPECT_THAT(numbers("seen = [p for p in frames('b.png')[0].getdata() if p[3] > 0]\n"
                            "print(min(min(p[:3]) for p in seen), min(p[3] for p in seen))"),
                    ElementsAre(testing::Ge(253), testing::Lt(100)))
            << arguments;
    }
}

TEST_F(Pictures, TransparencyThatBeginsAfterTheFirstFrameIsKept) {
    python(R"(
full = Image.new('RGBA', (16, 16), 'red')
part = Image.new('RGBA', (16, 16))
part.paste('blue', (4, 4, 8, 8))
for kind in ['png', 'tif', 'webp', 'tga']:
    full.convert('RGB').save('in1.' + kind, lossless=True)
    part.save('in2.' + kind, lossless=True)
full.save('a.webp', save_all=True, append_images=[part], lossless=True, duration=100)
full.save('a.apng', save_all=True, append_images=[part], duration=100))");
    // Two pixels of red, to be cleared, and then one of blue.
    using namespace std::string_literals;
    write_file(folder / "a.gif",
               "GIF89a\2\0\1\0\x80\0\0\xff\0\0\0\0\xff"
               "!\xf9\4\x08\x0a\0\0\0,\0\0\0\0\2\0\1\0\0\2\2\4\x0a\0"
               "!\xf9\4\x08\x0a\0\0\0,\1\0\0\0\1\0\1\0\0\2\2\x4c\1\0;"s);
    for (const char* input : {"in%d.png", "in%d.tif", "in%d.webp", "in%d.tga", "a.webp", "a.apng", "a.gif"}) {
        ok(fmt::format("run {} -y -o out%d.png", input));
        EXPECT_EQ(python("print([frames(f'out{n}.png')[0].getpixel((0, 0))[3] for n in (1, 2)])"), "[255, 0]")
            << input;
    }
}

TEST_F(Pictures, ANumberedPhotoOfAnotherShapeGetsBars) {
    python(
        "Image.new('RGB', (80, 40), 'red').save('in1.png'); Image.new('RGB', (60, 120), "
        "'white').save('in2.png')");
    ok("run in%d.png -o out%d.png");
    EXPECT_EQ(python("print(Image.open('out2.png').size, Image.open('out2.png').getbbox())"),
              "(80, 40) (30, 0, 50, 40)");
}

TEST_F(Pictures, AnAnimationKeepsItsTimesFromAFileOrAPipe) {
    python(
        "all = [Image.new('RGB', (16, 16), color) for color in ['red', 'lime', 'blue']]\n"
        "for name in ['a.webp', 'a.apng']:\n"
        "    all[0].save(name, save_all=True, append_images=all[1:], duration=[100, 200, 300], "
        "icc_profile=__import__('os').urandom(9000), "
        "lossless=True)");
    for (const char* shell :
         {"$0 run a.webp", "$0 run a.apng", "cat a.webp | $0 run -", "cat a.apng | $0 run -"}) {
        output_of({"sh", "-c", fmt::format("{} -y -o b.gif", shell), GOBO_PROGRAM}, here);
        EXPECT_EQ(python("print([(f.info['duration'], f.getpixel((0, 0))[1]) for f in frames('b.gif')])"),
                  "[(100, 0), (200, 255), (300, 0)]")
            << shell;
    }
}

TEST_F(Pictures, ACutAnimationKeepsItsWholeFrames) {
    python(
        "all = [Image.effect_noise((32, 32), 60) for _ in range(10)]\n"
        "all[0].save('a.webp', save_all=True, append_images=all[1:], duration=100)");
    const std::string bytes = read_file(folder / "a.webp");
    write_file(folder / "a.webp", bytes.substr(0, bytes.size() * 65 / 100));
    EXPECT_EQ(gobo("run a.webp -o b.gif").status, 3);
    EXPECT_EQ(frames_in("b.gif"), 6);
}

TEST_F(Pictures, APrintKeepsItsDpi) {
    for (const std::string kind : {"png", "jpg", "tif"}) {
        python(fmt::format("Image.new('RGB', (32, 32), 'gray').save('a.{}', dpi=(300, 300))", kind));
        ok("run a." + kind + " -y -o b.png -o b.jpg -o b.tif");
        ok("run a." + kind + " -e dither -y -o c.png");
        EXPECT_THAT(
            numbers("for n in ['b.png', 'b.jpg', 'b.tif', 'c.png']: print(*Image.open(n).info['dpi'])"),
            is_near(std::vector(8, 300.0), 0.01))
            << kind;
    }
}

TEST_F(Pictures, AVideoKeepsItsTitleAndChaptersAndSaysWhatIsLeftOut) {
    write_file(folder / "about.txt",
               ";FFMETADATA1\ntitle=Film\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=1\ntitle=One\n"
               "[CHAPTER]\nTIMEBASE=1/1\nSTART=1\nEND=3\ntitle=Two\n");
    write_file(folder / "a.srt", "1\n00:00:00,000 --> 00:00:01,000\nHello\n");
    tool(
        "ffmpeg -v error -f lavfi -i color=s=32x32:r=10:d=3 -i about.txt -i a.srt -f lavfi -t 3 -i "
        "anullsrc=hexadecagonal:8000 -map 0 -map 2 -map 3 -map_metadata 1 -c:a pcm_s16le a.mkv");
    const auto about = [&](const std::string& name) {
        return tool(
            "ffprobe -v error -of csv=p=0 -show_entries "
            "format_tags=title:chapter=start_time,end_time:chapter_tags=title " +
            name);
    };
    EXPECT_THAT(gobo("run a.mkv -o b.mp4").err, AllOf(HasSubstr("subtitles"), HasSubstr("16 channels")));
    EXPECT_EQ(about("b.mp4"), "0.000000,1.000000,One\n1.000000,3.000000,Two\nFilm\n");
    ok("run a.mkv --start 1.5 --duration 1 --mute -o b.mkv");
    EXPECT_EQ(about("b.mkv"), "0.000000,1.000000,Two\nFilm\n");
}

TEST_F(Pictures, WhatIsNotReadIsNamedAndNotCalledDamaged) {
    python("Image.effect_noise((64, 64), 60).save('a.jpg')");
    for (const auto& [name, format] :
         {std::pair("a.kra", "Krita"), {"a.XCF", "GIMP"}, {"a.pdf", "PDF"}, {"a.cr3", "raw file"}}) {
        write_file(folder / name, "A header, and a preview: " + read_file(folder / "a.jpg"));
        EXPECT_THAT(gobo("run -o b.png", {name}).err, AllOf(HasSubstr(format), Not(HasSubstr("damaged"))));
    }
}

TEST_F(Pictures, ACutOrOversizedFileFailsAndLeavesNothing) {
    python(
        "p = Image.effect_noise((96, 96), 60).convert('RGBA'); p.putpixel((0, 0), 0)\n"
        "for kind in ['png', 'tif', 'webp']: p.save('a.' + kind)\n"
        "wide = Image.new('RGB', (16400, 16)); wide.save('wide.png'); wide.save('wide.tif')");
    tool("avifenc -s 10 a.png a.avif");
    tool("heif-enc a.png -o a.heic");
    tool("avifenc -s 10 wide.png wide.avif");
    for (const char* name : {"a.tif", "a.webp", "a.avif", "a.heic"}) {
        const std::string bytes = read_file(folder / name);
        write_file(folder / name, bytes.substr(0, bytes.size() * 2 / 3));
        EXPECT_EQ(gobo("run -o b.png", {name}).status, 1) << name;
    }
    for (const char* name : {"wide.tif", "wide.avif"})
        EXPECT_THAT(gobo("run -o b.png", {name}).err, HasSubstr("limit of 16")) << name;
    EXPECT_THAT(folder.names(), Not(testing::Contains("b.png")));
}

}  // namespace
}  // namespace gobo::test
