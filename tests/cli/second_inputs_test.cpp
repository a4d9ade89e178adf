#include <fmt/core.h>

#include "loopback.hpp"
#include "pillow.hpp"

namespace gobo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SecondInput : public WithPillow {
protected:
    /// Frame n has a red of 20 n.
    void make_counter(const std::string& name, int rate, int frames) {
        tool(
            fmt::format("ffmpeg -v error -f lavfi -i color=s=16x16:r={},format=gbrp,geq=r=20*N:g=0:b=0 "
                        "-frames:v {} -c:v png {}",
                        rate, frames, name));
    }

    std::vector<double> counts_in(const std::string& name) {
        return numbers(
            fmt::format("import glob\nprint(*[round(frames(name)[0].getpixel((8, 8))[0] / 20) for name in "
                        "sorted(glob.glob('{}'))])",
                        name));
    }
};

TEST_F(SecondInput, StaysInStepOfflineAndKeepsItsLastFrame) {
    make_counter("b.mkv", 15, 4);
    const std::string common = "run --size 16x16 --fps 30 --input b=b.mkv -e overlay source=@b ";
    ok(common + "--frames 10 -o a%02d.png");
    EXPECT_THAT(counts_in("a*.png"), ElementsAre(0, 0, 1, 1, 2, 2, 3, 3, 3, 3));
    ok(common + "--start 0.1 --frames 3 -o c%02d.png");
    EXPECT_THAT(counts_in("c*.png"), ElementsAre(1, 2, 2));
}

TEST_F(SecondInput, AnAnimationLoopsByItsOwnTimes) {
    python(
        "pictures = [Image.new('RGB', (16, 16), (20 * n, 0, 0)) for n in (1, 2)]\n"
        "pictures[0].save('two.gif', save_all=True, append_images=pictures[1:], duration=[100, 200], "
        "loop=0)\nprint()");
    ok("run --size 16x16 --fps 10 --frames 7 -e overlay source=two.gif -o a%02d.png");
    EXPECT_THAT(counts_in("a*.png"), ElementsAre(1, 2, 2, 1, 2, 2, 1));
    ok("run --size 16x16 --fps 10 --frames 4 -e erase mask=two.gif mask_show=on -o m%02d.png");
    EXPECT_THAT(numbers("print(*[frames(f'm{n:02}.png')[0].getpixel((8, 8))[0] for n in (1, 2, 4)])"),
                ElementsAre(4, 8, 4));
}

TEST_F(SecondInput, OneThatStallsHoldsUpNothingLive) {
    ok("run --size 320x180 --frames 3 -e overlay background=140000 -o b.y4m");
    for (const auto& [first, count] : {std::pair("cat b.y4m", 1), {"true", 2}}) {
        const std::string script = fmt::format(
            "exec timeout 60 {} run --size 16x16 --fps 10 --frames 10 --osc {} --input b=- -e overlay "
            "source=@b background=280000 "
            "-y -o a%02d.png < <({}; exec 2>/dev/null; tail --pid=$$ -s 0.1 -f /dev/null)",
            GOBO_PROGRAM, free_port(SOCK_DGRAM), first);
        const Outcome outcome = run({"bash", "-c", script}, here);
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(counts_in("a*.png").back(), count);
    }
}

TEST_F(SecondInput, MistakesAreRefusedBeforeAnythingIsWritten) {
    make_counter("b.mkv", 15, 1);
    write_file(folder / "look.toml", "version = 2\n[[effect]]\nname = 'overlay'\nparams.source = '@guest'\n");
    EXPECT_THAT(gobo("run demo --preset look.toml -o a.png").err,
                HasSubstr("give it with --input guest=SOURCE"));
    EXPECT_THAT(gobo("run demo --preset look.toml --input gest=none.mp4 -o a.png").err,
                HasSubstr("did you mean 'gest'?"));
    EXPECT_THAT(gobo("run demo --input b.mkv -o a.png").err, HasSubstr("--input b=beach.mp4"));
    EXPECT_EQ(gobo("run demo --input b=b.mkv -y -o b.mkv").status, 2);
    EXPECT_THAT(folder.names(), ElementsAre("b.mkv", "look.toml"));
}

using Framed = WithPillow;

TEST_F(Framed, CropZoomAndFitAgreeWithPillow) {
    ok("run demo --size 320x180 -o in.png");
    const auto differs_by = [&](const std::string& options, const std::string& wanted) {
        ok("run in.png -y -o out.png " + options);
        return numbers(
                   "from PIL import ImageChops, ImageOps, ImageStat\nwhole = "
                   "Image.open('in.png').convert('RGB')\n"
                   "wanted = " +
                   wanted +
                   "\nfound = Image.open('out.png').convert('RGB')\nassert found.size == wanted.size\n"
                   "print(max(ImageStat.Stat(ImageChops.difference(found, wanted)).mean))")
            .at(0);
    };
    EXPECT_EQ(differs_by("--crop 101x50+7+9", "whole.crop((7, 9, 108, 59))"), 0);
    EXPECT_EQ(differs_by("--crop 100x50", "whole.crop((110, 65, 210, 115))"), 0);
    EXPECT_LT(differs_by("--zoom 2", "whole.resize((320, 180), Image.BICUBIC, (80, 45, 240, 135))"), 0.3);
    EXPECT_LT(differs_by("--size 90x90 --fit cover", "ImageOps.fit(whole, (90, 90))"), 0.3);
    EXPECT_LT(differs_by("--size 160x130 --fit contain", "ImageOps.pad(whole, (160, 130))"), 0.3);
    EXPECT_THAT(gobo("run in.png --crop 300x100+30+0 -o no.png").err,
                HasSubstr("does not lie inside a picture of 320x180"));
    EXPECT_THAT(gobo("run in.png --fit cover -o no.png").err, HasSubstr("--size 720x1280"));
}

}  // namespace
}  // namespace gobo::test
