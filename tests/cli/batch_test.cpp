// Many inputs, each to outputs of its own.

#include "pillow.hpp"

namespace gobo::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Batch : public WithPillow {
protected:
    void SetUp() override {
        fs::create_directory(folder / "in");
        python(
            "Image.new('RGB', (20, 10), 'gray').save('in/a.JPG')\n"
            "Image.linear_gradient('L').resize((12, 30)).save('in/z é.png')");
    }

    std::string written() { return python("import os; print(*sorted(os.listdir('out')), sep=',')"); }
};

TEST_F(Batch, EachInputIsRenderedAsItWouldBeAlone) {
    write_file(folder / "in/.DS_Store", "hidden");
    write_file(folder / "in/notes.txt", "words");
    const Outcome outcome = gobo("run in -e dither palette=auto:4 -o out/{name}.png -o out/{name}-2.gif");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("1 of the files"));
    EXPECT_EQ(written(), "a-2.gif,a.png,z é-2.gif,z é.png");
    ok("run -e dither palette=auto:4 -o alone.png", {"in/z é.png"});
    EXPECT_EQ(read_file(folder / "alone.png"), read_file(folder / "out/z é.png"));
}

TEST_F(Batch, ABadFileIsNamedAndTheRestGoOn) {
    tool("ffmpeg -v error -f lavfi -i testsrc2=64x64:d=2 -g 5 whole.mkv");
    const std::string video = read_file(folder / "whole.mkv");
    write_file(folder / "in/cut.mkv", video.substr(0, video.size() / 2));
    EXPECT_EQ(gobo("run in -o out/{name}.gif").status, 3);
    fs::remove_all(folder / "out");
    write_file(folder / "in/bad.png", "not a picture");
    const Outcome outcome = gobo("run in missing.jpg -o out/{name}.gif");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(split(outcome.err, '\n'), ElementsAre(HasSubstr("bad.png"), HasSubstr("cut.mkv"),
                                                      HasSubstr("missing.jpg"), HasSubstr("2 of 5")));
    EXPECT_EQ(written(), "a.gif,cut.gif,z é.gif");
}

TEST_F(Batch, NoOutputReplacesAnInputOrAnotherOutput) {
    fs::copy(folder / "in/z é.png", folder / "in/a.png");
    EXPECT_THAT(gobo("run in -y -o out/{name}.png").err, AllOf(HasSubstr("a.png"), HasSubstr("a.JPG")));
    EXPECT_EQ(python("print(Image.open('out/a.png').size)"), "(20, 10)");
    EXPECT_EQ(gobo("run in -y -e invert -o in/{name}.png").status, 1);
    EXPECT_EQ(python("print(frames('in/a.png')[0].size, frames('in/a.png')[0].getpixel((0, 0))[0] < 20)"),
              "(12, 30) True");
}

TEST_F(Batch, NoSequenceRunsIntoAnInputOrAnotherSequence) {
    ok("run demo --size 16x16 --frames 13 -o in/w.gif -o in/w1.png");
    const std::string picture = read_file(folder / "in/w1.png");
    EXPECT_EQ(gobo("run in/w* -y -e sobel -o in/{name}%d.png").status, 1);
    EXPECT_EQ(read_file(folder / "in/w1.png"), picture);
    EXPECT_THAT(gobo("run in/w.gif in/w1.png -y -o out/{name}%d.png").err, HasSubstr("can meet"));
    EXPECT_EQ(split(written(), ',').size(), 13);
    ok("run in/w.gif in/w1.png -o out/{name}-%d.png");
}

TEST_F(Batch, AMistakeInTheCommandIsSaidOnceAndWritesNothing) {
    for (const char* arguments :
         {"in -e ditter -o out/{name}.png", "in -o out/{name}.png -o all.png", "in/a.JPG in/a.JPG -o all.png",
          "in -o out/{name}.png -o window", "in -o out/{name}.xyz"}) {
        const Outcome outcome = gobo(std::string("run ") + arguments);
        EXPECT_EQ(outcome.status, 2) << arguments;
        EXPECT_EQ(split(outcome.err, '\n').size(), 1) << outcome.err;
    }
    EXPECT_THAT(folder.names(), ElementsAre("in"));
}

}  // namespace
}  // namespace gobo::test
