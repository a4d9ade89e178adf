// Arguments, listings and refusals.

#include <nlohmann/json.hpp>

#include "program.hpp"

namespace gobo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Refusal {
    std::string arguments;
    int status;
    std::string words;
};

TEST_F(Cli, ARefusalIsOneLineThatNamesTheCauseAndTouchesNothing) {
    const std::string clip = read_file(awkward("plain.mp4"));
    write_file(folder / "in.mp4", clip);
    write_file(folder / "old.mp4", "precious");
    const std::vector<Refusal> refusals{
        {"", 2, "give a command"},
        {"rnu", 2, "did you mean 'run'?"},
        {"run", 2, "give an input"},
        {"effects sobol", 2, "did you mean 'sobel'?"},
        {"run in.mp4 -e asci -y -o old.mp4", 2, "did you mean 'ascii'?"},
        {"run in.mp4 -e ascii cel=8 -y -o old.mp4", 2, "did you mean 'cell'?"},
        {"run in.mp4 -e ascii color=moon -o a.mp4", 2, "did you mean 'mono'?"},
        {"run -e ascii in.mp4 cell=8 -o a.mp4", 2, "straight after -e"},
        {"run in.mp4 -e -o a.mp4", 2, "needs an effect's name"},
        {"run in.mp4 --sise 8x8 -y -o old.mp4", 2, "did you mean '--size'?"},
        {"run in.mp4 a.mp4", 2, "an output needs -o"},
        {"run in.mp4 -e ascii invert -o a.mp4", 2, "-e ascii invert=on"},
        {"run in.mp4 -e ascii --cell 8 -o a.mp4", 2, "-e ascii cell=VALUE"},
        {"run in.mp4 -e ascii sobel -o a.mp4", 2, "write -e sobel"},
        {"in.mp4 -e ascii", 2, "gobo run in.mp4"},
        {"run in.mp4 --upside-down", 2, "see --help"},
        {"run in.mp4 -o a.avi", 2, "choose from .mp4"},
        {"run in.mp4 --codec rawvideo -o a.mov", 2, "cannot hold"},
        {"run in.mp4 --codec dnxhd -o a.mov", 1, "dnxhd encoder cannot start"},
        {"run file://" + folder / "in.mp4" + " -y -o in.mp4", 2, "also the input"},
        {"run in.mp4 -o - --stats -", 2, "one output only"},
        {"run in.mp4 -o", 2, "--output"},
        {"run in.mp4 --size 720p -o a.mp4", 2, "1280x720"},
        {"run in.mp4 --size 16385x1 -o a.mp4", 2, "limit of 16384"},
        {"run in.mp4 --size 16000x9000 -o a.mp4", 2, "135 megapixels"},
        {"run in.mp4 --fps 0 -o a.mp4", 2, "--fps"},
        {"run in.mp4 --start 1:75 -o a.mp4", 2, "--start"},
        {"run in.mp4 --frames -1 -o a.mp4", 2, "--frames"},
        {"run in.mp4 --backend gpu -o a.mp4", 2, "--backend gl"},
        {"run in.mp4 -o a.mp4 --crf 20", 2, "put them before it"},
        {"run in.mp4 --codec vp9 -o a.txt", 2, "means nothing"},
        {"run in.mp4 -o a.mp5", 2, "did you mean '.mp4'?"},
        {"run in.mp4 -o trem", 2, "did you mean 'term'?"},
        {"run in.mp4 -o - -o term", 2, "one output only"},
        {"run in.mp4 -o a.mp4 -o ./a.mp4", 2, "twice"},
        {"run in.mp4 -y -o ./in.mp4", 2, "also the input"},
        {"run in.mp4 -y -o null --stats in.mp4", 2, "also the input"},
        {"run spout -o a.mp4", 2, "./spout"},
        {"run in.mp4 -o a.mp4 -o old.mp4", 1, "add -y"},
        {"run in.mp4 -o a.mp4 --stats old.mp4", 1, "add -y"},
        {"run in.mp4 -o a.mp4 -o no/b.mp4", 1, "does not exist"},
        {"run missing\x1b.mp4 -y -o old.mp4 --stats s.json", 1, "missing\\x1b.mp4"},
        {"run in.mp4 --start 5 -y -o old.mp4", 1, "--start"},
        {"run in.mp4 -e dither kernel=atkinsen -o a.gif", 2, "did you mean 'atkinson'?"},
        {"run in.mp4 -e dither palette=gamboy -o a.gif", 2, "did you mean 'gameboy'?"},
        {"run in.mp4 -e dither palette=ff0000,00ff0 -o a.gif", 2, "'00ff0' is not a hex colour"},
        {"run in.mp4 -e dither palette=auto:4097 -o a.gif", 2, "from 2 to 4096"},
        {"run in.mp4 -e dither palette=in.mp4 -o a.gif", 1, "it is not a palette"},
        {"run in.mp4 -e dither palette=auto:4 tiles=lines -o a.gif", 2, "two levels"},
        {"scatter", 2, "give a picture"},
        {"scatter --size 9x9 -o a.csv", 2, "needs --count"},
        {"scatter --size 9x9 --count 10000001 -o a.csv", 2, "to 10000000"},
        {"scatter --size 9x9 --count 9 -o a.cvs", 2, "did you mean '.csv'?"},
        {"scatter --size 9x9 --cuont 9", 2, "did you mean '--count'?"},
        {"scatter --size 9x9 --count 99 --min-distance 3 -o a.csv", 1, "cannot fit"},
        {"scatter --jigsaw 1x4 -o a.csv", 2, "at least 2x2"},
        {"scatter --jigsaw 4x4 --count 3 -o a.csv", 2, "--count means nothing"},
        {"scatter in.mp4 -o a.csv", 1, "not a picture"},
        {"run in.mp4 -e ascii font=in.mp4 -y -o old.mp4", 1, "not a font"},
    };
    for (const Refusal& refusal : refusals) {
        SCOPED_TRACE(refusal.arguments);
        const Outcome outcome = gobo(refusal.arguments);
        EXPECT_EQ(outcome.status, refusal.status);
        EXPECT_THAT(split(outcome.err, '\n'), ElementsAre(HasSubstr(refusal.words)));
        EXPECT_EQ(outcome.out, "");
        EXPECT_THAT(folder.names(), ElementsAre("in.mp4", "old.mp4"));
        EXPECT_EQ(read_file(folder / "old.mp4"), "precious");
    }
    EXPECT_EQ(read_file(folder / "in.mp4"), clip);
}

TEST_F(Cli, ParametersEndAtTheFirstArgumentThatIsNotOne) {
    write_file(folder / "a=b.png", read_file(awkward("reference.png")));
    write_file(folder / "-dash.png", read_file(awkward("reference.png")));
    ok("run -o a.txt -e ascii cell=32 edges=off", {"ramp== [,]", "./a=b.png"});
    ok("run -o b.txt --effect=ascii cell=32 edges=off", {"ramp== [,]", "--", "-dash.png"});
    const std::string text = read_file(folder / "a.txt");
    EXPECT_THAT(split(text, '\n'), testing::AllOf(testing::SizeIs(3), testing::Each(testing::SizeIs(10))));
    EXPECT_EQ(text.find_first_not_of("= [,]\n"), std::string::npos);
    EXPECT_EQ(read_file(folder / "b.txt"), text);
}

TEST_F(Cli, TimesRatesAndSizesTakeTheirUsualForms) {
    EXPECT_THAT(ok("run demo --size x36 --fps 29.97 --frames 1 -o -"),
                testing::StartsWith("YUV4MPEG2 W64 H36 F30000:1001"));
    EXPECT_EQ(ok("run demo --size 64x36 --start 1:01.5 --duration 0:00:00.1 -o -"),
              ok("run demo --size 64X36 --start=61.5 --frames 3 -o -"));
}

TEST_F(Cli, EffectsAreListedAsTypedJson) {
    const auto list = nlohmann::json::parse(ok("effects --json"));
    ASSERT_EQ(list.size(), 28);
    EXPECT_EQ(list[0]["name"], "ascii");
    EXPECT_EQ(list[0]["params"][0].at("name"), "cell");
    EXPECT_EQ(list[0]["params"][0].at("type"), "int");
    EXPECT_EQ(list[0]["params"][0].at("default"), 8);
    EXPECT_EQ(list[0]["params"][0].at("max"), 64);
    EXPECT_THAT(ok("effects edges"), HasSubstr("sigma=1.4"));
}

TEST_F(Cli, StatsHoldTheCountsAndEachEffect) {
    ok("run demo --size 64x36 --frames 7 -e edges -e ascii --backend gl -o null --stats s.json");
    const auto stats = nlohmann::json::parse(read_file(folder / "s.json"));
    EXPECT_EQ(nlohmann::json::parse(ok("run --frames 2 -o null --stats -")).at("frames_in"), 2);
    EXPECT_EQ(stats.at("frames_in"), 7);
    EXPECT_EQ(stats.at("frames_out"), 7);
    EXPECT_EQ(stats.at("dropped"), 0);
    EXPECT_TRUE(stats.at("fps").is_number());
    EXPECT_LE(stats.at("latency_ms").at("p50"), stats.at("latency_ms").at("p99"));
    EXPECT_EQ(stats.at("effects").at(1).at("name"), "ascii");
    EXPECT_EQ(stats.at("effects").at(1).at("backend"), "gl");
    EXPECT_TRUE(stats.at("effects").at(1).at("ms").is_number());
}

TEST_F(Cli, TheManualMatchesTheProgram) {
    EXPECT_EQ(read_file(GOBO_DOCS_DIR "/effects.md"), ok("effects --markdown")) << "run scripts/docs";
    const std::string manual =
        read_file(GOBO_DOCS_DIR "/command-line.md") + read_file(GOBO_DOCS_DIR "/scatter.md");
    const std::string help = ok("run --help") + ok("scatter --help") + ok("studio --help");
    ASSERT_THAT(help, HasSubstr("--explain"));
    for (std::size_t at = help.find("--"); at != std::string::npos; at = help.find("--", at + 2)) {
        EXPECT_THAT(manual, HasSubstr(help.substr(at, help.find_first_of(" ,;\n", at) - at)));
    }
}

}  // namespace
}  // namespace gobo::test
