#include "checks.hpp"
#include "files.hpp"
#include "frame_files.hpp"
#include "random_frames.hpp"
#include "rate_converter.hpp"
#include "source.hpp"

namespace gobo::test {
namespace {

using testing::ElementsAre;

TEST(OutputFile, ReplacesAFileOnlyAtCommit) {
    const TempDir folder;
    write_file(folder / "a", "old");
    OutputFile(folder / "a", true).write("abandoned");
    EXPECT_THAT(folder.names(), ElementsAre("a"));

    OutputFile file(folder / "a", true);
    file.write("new");
    EXPECT_EQ(read_file(folder / "a"), "old");
    file.commit();
    EXPECT_EQ(read_file(folder / "a"), "new");
    EXPECT_THAT(folder.names(), ElementsAre("a"));
}

TEST(OutputFile, SparesAFileThatAppearsDuringTheRun) {
    const TempDir folder;
    OutputFile file(folder / "a", false);
    write_file(folder / "a", "theirs");
    file.write("ours");
    EXPECT_REFUSED(file.commit(), Error, "a-2'");
    EXPECT_EQ(read_file(folder / "a"), "theirs");
    EXPECT_EQ(read_file(folder / "a-2"), "ours");
}

TEST(OutputFile, AnUnfinishedOneReplacesNothing) {
    const TempDir folder;
    for (const std::string name : {"a.mp4", "a.partial.mp4", "a.partial-2.mp4"}) {
        OutputFile file(folder / "a.mp4", true);
        file.write(name);
        EXPECT_EQ(file.commit_partial(), folder / name);
    }
    ASSERT_EQ(folder.names().size(), 3);
    for (const std::string& name : folder.names()) EXPECT_EQ(read_file(folder / name), name);
}

TEST(OutputFile, RemovesWhatAKilledRunHasLeftButNotWhatALiveOneHolds) {
    const TempDir folder;
    for (const char* name :
         {".gobo-0000dead.part", ".gobo-0000dead-1.part", ".gobo-0000beef-1.part", ".gobo-notes.part"})
        write_file(folder / name, "");
    const FileLock alive(folder / ".gobo-0000beef.part");
    OutputFile(folder / "a", false).commit();
    EXPECT_THAT(folder.names(),
                ElementsAre(".gobo-0000beef-1.part", ".gobo-0000beef.part", ".gobo-notes.part", "a"));
}

TEST(FrameFiles, AnEarlierSequenceIsReplacedWholeOrNotAtAll) {
    const TempDir folder;
    for (const char* name : {"f1.txt", "f2.txt", "f3.txt"}) write_file(folder / name, "old");
    const auto render = [&](auto end) {
        FrameFiles files(folder / "f%d.txt", true);
        for (int i = 0; i < 2; ++i) files.write("new");
        end(files);
    };
    render([](FrameFiles&) {});
    render([&](FrameFiles& files) { EXPECT_EQ(files.commit_partial(), folder / "f%d.partial.txt"); });
    EXPECT_THAT(folder.names(),
                ElementsAre("f1.partial.txt", "f1.txt", "f2.partial.txt", "f2.txt", "f3.txt"));
    EXPECT_EQ(read_file(folder / "f1.txt"), "old");
    render([](FrameFiles& files) { files.commit(); });
    EXPECT_EQ(read_file(folder / "f2.txt"), "new");
    EXPECT_THAT(SequencePattern::parse(folder / "f%d.txt")->existing(), ElementsAre(1, 2));
    EXPECT_EQ(read_file(folder / "f3.old.txt"), "old");
}

TEST(SequencePattern, TwoOverlapExactlyWhenTheyShareAName) {
    Dice dice(1);
    const auto pick = [&](std::vector<std::string> parts) {
        return parts.at(dice.between(0, static_cast<int>(parts.size()) - 1));
    };
    const auto random_name = [&] {
        return "h" + pick({"", "0", "2", "_"}) + pick({"%d", "%02d"}) + pick({"", "3", "_"}) + ".png";
    };
    for (int round = 0; round < 60; ++round) {
        const std::string a = random_name();
        const std::string b = random_name();
        const SequencePattern first = *SequencePattern::parse(a);
        const SequencePattern second = *SequencePattern::parse(b);
        bool shared = false;
        for (int number = 1; number < 3000 && !shared; ++number)
            shared = second.matches(first.path_of(number).string());
        EXPECT_EQ(first.overlaps(second), shared) << a << " " << b;
    }
}

TEST(OutputFile, NamesWhatIsInTheWay) {
    const TempDir folder;
    EXPECT_REFUSED(OutputFile(folder / "no/a", true), Error, "does not exist");
    EXPECT_REFUSED(OutputFile(folder.path(), true), Error, "is a folder");
}

TEST(SequencePattern, TakesOneNumberFieldAndNothingElse) {
    EXPECT_EQ(SequencePattern::parse("a%d/100%_%03d%s.png")->path_of(7), "a%d/100%_007%s.png");
    EXPECT_EQ(SequencePattern::parse("f%d.png")->path_of(1234), "f1234.png");
    for (const char* name : {"100%_done%s.mp4", "my%20dog.png", "50%done.png", "a%d/b.png", "f%"})
        EXPECT_FALSE(SequencePattern::parse(name)) << name;
}

TEST(FrameFiles, RefusesASequenceIfAnyOfItsFilesExists) {
    const TempDir folder;
    for (const char* name : {"f7.txt", "f0x7.txt", "g007.txt"}) write_file(folder / name, "");
    EXPECT_NO_THROW(FrameFiles(folder / "f%03d.txt", false));
    write_file(folder / "f500.txt", "");
    EXPECT_REFUSED(FrameFiles(folder / "f%03d.txt", false), Error, "f500.txt' exists");
}

/// Which input frame fills each slot. A frame's width is its number.
std::vector<int> converted(const std::vector<Ticks>& edges, Rate rate) {
    RateConverter converter(rate);
    std::vector<int> numbers;
    const auto drain = [&] {
        while (const auto frame = converter.pull()) {
            EXPECT_EQ(frame->pts, rate.time_of(rate.frame_at(edges[0]) + std::ssize(numbers)));
            numbers.push_back(frame->format.size.width);
        }
    };
    for (int i = 0; i + 1 < std::ssize(edges); ++i) {
        converter.push({.format = {{i, 1}}, .pts = edges[i], .duration = edges[i + 1] - edges[i]});
        drain();
    }
    converter.end();
    drain();
    return numbers;
}

std::vector<Ticks> steady(Rate rate, int frames) {
    std::vector<Ticks> edges;
    for (int i = 0; i <= frames; ++i) edges.push_back(rate.time_of(i));
    return edges;
}

TEST(RateConverter, RepeatsAndDropsEvenly) {
    EXPECT_THAT(converted(steady({10, 1}, 3), {20, 1}), ElementsAre(0, 0, 1, 1, 2, 2));
    EXPECT_THAT(converted(steady({30, 1}, 9), {10, 1}), ElementsAre(0, 3, 6));
    EXPECT_THAT(converted(steady({30, 1}, 4), {30, 1}), ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(converted(steady({30, 1}, 1), {1, 1}), ElementsAre(0));
}

TEST(RateConverter, KeepsAnyTimingInStep) {
    Dice dice(3);
    for (int round = 0; round < 200; ++round) {
        const Rate rate{dice.between(5, 60), 1};
        std::vector<Ticks> edges{Ticks()};
        for (int i = 0; i < 30; ++i)
            edges.push_back(edges.back() + std::chrono::milliseconds(dice.between(1, 90)));
        const std::vector<int> numbers = converted(edges, rate);
        ASSERT_EQ(std::ssize(numbers), rate.frame_at(edges.back()));
        for (int slot = 0; slot < std::ssize(numbers); ++slot) {
            ASSERT_LE(rate.frame_at(edges[numbers[slot]]), slot);
            ASSERT_GE(rate.frame_at(edges[numbers[slot] + 1]), slot);
        }
    }
}

TEST(WantedSize, AMissingSideKeepsTheShapeAndIsEven) {
    EXPECT_EQ(wanted_size({.size = Size{0, 480}}, {1920, 1080}), (Size{854, 480}));
    EXPECT_EQ(wanted_size({.size = Size{33, 0}}, {1000, 1}), (Size{33, 1}));
    EXPECT_EQ(wanted_size({.size = Size{34, 0}}, {1000, 1}), (Size{34, 2}));
    EXPECT_EQ(wanted_size({.size = Size{45, 0}}, {15, 15}), (Size{45, 45}));
    for (int times = 1; times < 9; ++times) {
        for (const Size given : {Size{22 * times, 0}, Size{0, 17 * times}})
            EXPECT_EQ(wanted_size({.size = given, .nearest = true}, {22, 17}),
                      (Size{22 * times, 17 * times}));
    }
    EXPECT_REFUSED(wanted_size({.size = Size{0, 1000}}, {1000, 10}), Error, "limit");
}

}  // namespace
}  // namespace gobo::test
