// WebP, APNG, TIFF and SVG outputs, and --max-size.

#include "pillow.hpp"

namespace gobo::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;

class Exports : public WithPillow {
protected:
    /// The mean difference between an SVG, as librsvg draws it, and a PNG, after a blur.
    double drawing_differs_by(const std::string& svg, const std::string& png, int blur) {
        tool("rsvg-convert -o drawn.png " + svg);
        return numbers(
                   fmt::format(
                       "from PIL import ImageChops, ImageFilter, ImageStat\n"
                       "a, b = (frames(n)[0].filter(ImageFilter.BoxBlur({})) for n in ['drawn.png', '{}'])\n"
                       "print(max(ImageStat.Stat(ImageChops.difference(a, b)).mean) if a.size == b.size else "
                       "255)",
                       blur, png))
            .at(0);
    }

    double size_of(const std::string& name) { return static_cast<double>(read_file(folder / name).size()); }
};

TEST_F(Exports, AStillIsExactInEachFormat) {
    python("Image.merge('RGBA', [Image.effect_noise((33, 21), 40) for _ in range(4)]).save('a.png')");
    ok("run a.png -o b.webp -o b.TIF -o b.tiff -o b.apng -o b%d.webp");
    EXPECT_EQ(python("print([same(n, 'a.png') for n in ['b.webp', 'b.TIF', 'b.tiff', 'b.apng', "
                     "'b1.webp']].count(True), Image.open('b.TIF').format)"),
              "5 TIFF");
}

TEST_F(Exports, AnAnimationLoopsAndKeepsItsTimesAndDots) {
    ok("run demo --size 96x54 --fps 5 --frames 4 -e dither palette=pico-8 -o a.webp -o a.apng -o f%d.png");
    EXPECT_EQ(python("each = [frames(f'f{n}.png')[0].tobytes() for n in range(1, 5)]\n"
                     "for n in ['a.webp', 'a.apng']:\n"
                     "    print([f.tobytes() for f in frames(n)] == each, Image.open(n).info['loop'],\n"
                     "          [round(f.info['duration']) for f in frames(n)])"),
              "True 0 [200, 200, 200, 200]\nTrue 0 [200, 200, 200, 200]");
}

TEST_F(Exports, AnSvgLooksLikeThePng) {
    ok("run demo --size 160x96 -e ascii charset=sextants cell=12 -o a.svg -o a.png");
    EXPECT_LT(drawing_differs_by("a.svg", "a.png", 0), 2);
    ok("run demo --size 320x192 -e ascii cell=16 -o b.svg -o b.png");
    EXPECT_LT(drawing_differs_by("b.svg", "b.png", 8), 20);
    python("p = Image.new('RGBA', (64, 32)); p.paste('white', (32, 0, 64, 32)); p.save('half.png')");
    ok("run half.png -e ascii -y -o half.svg -o b.png");
    tool("rsvg-convert -o half.png half.svg");
    EXPECT_EQ(python("print(frames('half.png')[0].getchannel('A').getbbox())"), "(32, 0, 64, 32)");
    EXPECT_THAT(gobo("run demo -e dither -o c.svg").err, HasSubstr("ascii"));
}

TEST_F(Exports, AnSvgHoldsAUsersGlyphsAsText) {
    ok("run demo --size 160x96 -e ascii edges=off ramp=<&>\"]# -o a.svg -o a.txt");
    EXPECT_EQ(python("import xml.etree.ElementTree as xml\n"
                     "text = ''.join(e.text for e in xml.parse('a.svg').iter() if e.tag.endswith('text'))\n"
                     "print(text == ''.join(open('a.txt').read().split()), '<' in text or '&' in text)"),
              "True True");
}

TEST_F(Exports, AScatterIsDrawnWhereItsPointsAre) {
    ok("scatter --size 200x120 --count 40 -o a.svg -o a.csv");
    tool("rsvg-convert -o a.png a.svg");
    EXPECT_EQ(
        python("import csv\np = frames('a.png')[0]\n"
               "dots = [p.getpixel((float(r['x']), float(r['y']))) for r in csv.DictReader(open('a.csv'))]\n"
               "print(dots.count((0, 0, 0, 255)), min(a for *_, a in p.getdata()))"),
        "40 0");
    ok("scatter a.png --invert --size 20x12 --levels 3 -o b.svg -o b.png");
    EXPECT_EQ(drawing_differs_by("b.svg", "b.png", 0), 0);
}

TEST_F(Exports, MaxSizeUsesMostOfTheRoomAndKeepsTheLength) {
    tool("ffmpeg -v error -f lavfi -i testsrc2=240x136:r=30:d=1 a.y4m");
    for (const auto& [arguments, limit] :
         {std::pair("-o b.gif", 40'000), {"-o b.webp", 20'000}, {"-e dither -o b.gif", 12'000}}) {
        const std::string name = split(arguments, ' ').back();
        const Outcome outcome =
            gobo(fmt::format("run a.y4m -y --max-size {}kB {} -o b.y4m", limit / 1000, arguments));
        EXPECT_THAT(outcome.err, HasSubstr("'" + name + "' is "));
        EXPECT_THAT(size_of(name), AllOf(Le(limit), Ge(0.75 * limit))) << arguments;
        EXPECT_THAT(numbers("print(sum(f.info['duration'] for f in frames('" + name + "')))"),
                    is_near({1000}, 70));
        EXPECT_EQ(frames_in("b.y4m"), 30);
    }
    EXPECT_THAT(folder.names(), ElementsAre("a.y4m", "b.gif", "b.webp", "b.y4m"));
}

TEST_F(Exports, MaxSizeDoesNotShrinkASpriteSheet) {
    EXPECT_THAT(gobo("run demo --size 128x96 --frames 1 -e dither cell=32 --max-size 900 -o a.gif").err,
                HasSubstr("at 128x96"));
}

TEST_F(Exports, DotsThatWouldBreakALoopBringAWarning) {
    const std::string loop = "run demo --size 32x18 --frames 1 -o null -e ripple period=2 -e dither";
    EXPECT_THAT(gobo(loop).err, HasSubstr("kernel=blue-noise"));
    EXPECT_EQ(gobo(loop + " kernel=blue-noise").err, "");
}

TEST_F(Exports, MaxSizeChangesNothingThatFitsAndSaysWhenNothingDoes) {
    const std::string demo = "run demo --size 96x54 --frames 9 ";
    ok(demo + "-o a.gif");
    ok(demo + "--max-size 5MB -o b.gif");
    const Outcome outcome = gobo(demo + "--max-size 200 -y -o b.gif");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("no picture fits"));
    EXPECT_TRUE(read_file(folder / "a.gif") == read_file(folder / "b.gif"));
    for (const char* mistake :
         {"--max-size 5MB -o c.mp4", "--max-size big -o c.gif", "--max-size 5 -o c.gif"})
        EXPECT_EQ(gobo(demo + mistake).status, 2) << mistake;
    EXPECT_THAT(folder.names(), ElementsAre("a.gif", "b.gif"));
}

}  // namespace
}  // namespace gobo::test
