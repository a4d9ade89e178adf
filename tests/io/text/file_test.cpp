#include <algorithm>

#include "checks.hpp"
#include "files.hpp"
#include "fixtures.hpp"
#include "text_sinks.hpp"

namespace gobo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class TextFile : public testing::Test {
protected:
    std::string written(const std::string& name, const Frame& frame) {
        const auto sink = make_text_file_sink(folder / name, true, host);
        sink->open({frame.format});
        sink->write(frame);
        sink->finish();
        sink->commit();
        return read_file(folder / name);
    }

    /// What a web page has between <pre> and </pre>.
    std::string html_of(const Frame& frame) {
        const std::string page = written("a.html", frame);
        const std::size_t begin = page.find("<pre>\n") + 6;
        return page.substr(begin, page.rfind("</pre>") - begin);
    }

    TempDir folder;
    NearestHost host;
};

TEST_F(TextFile, TxtHasEveryRowAtFullWidth) {
    EXPECT_EQ(written("a.txt", frame_of(grid_of({U"aé  ", U"    ", U"\x1b\n\u200b|"}))),
              "aé  \n    \n   |\n");
    EXPECT_EQ(written("a.TXT", frame_of(grid_of({U"a漢", U" b"}))), "a 漢\n  b \n");
}

TEST_F(TextFile, TxtShowsLightPixelsAsBlocks) {
    const std::array rows{"#.#.", "##..", "#..#"};
    const Frame frame = painted({{4, 3}}, [&](int x, int y) {
        return rows[y][x] == '#' ? Rgba{128, 128, 128} : x == 3 ? red : Rgba{127, 127, 127};
    });
    EXPECT_EQ(written("a.txt", frame), "█▄▀ \n▀  ▀\n");
}

TEST_F(TextFile, HalfBlocksAreAtMost240Columns) {
    std::string rows;
    for (int row = 0; row < 10; ++row) rows += std::string(240, ' ') + "\n";
    EXPECT_EQ(written("a.txt", flat({{960, 80}, Layout::yuv420}, black)), rows);
}

TEST_F(TextFile, AnsShowsTheGridAndEachLineStandsAlone) {
    std::mt19937 random(1);
    CellGrid grid = filled_grid({30, 8}, U' ');
    grid.repertoire = U" .#é█";
    set_background(grid, blue);
    scramble(grid, 100, random);
    const std::string bytes = written("a.ans", frame_of(grid));
    ASSERT_EQ(std::ranges::count(bytes, '\n'), 8);

    Emulator screen({40, 12});
    for (std::size_t begin = 0, end = 0; begin < bytes.size(); begin = end + 1) {
        end = bytes.find('\n', begin);
        screen.feed(bytes.substr(begin, end - begin));
        // These would show a colour that was left set, and the next line may rely on none.
        screen.feed("  \x1b[0m\r\n");
    }
    EXPECT_EQ(screen.difference(grid, 0, 0), "");
}

TEST_F(TextFile, HtmlEscapesGlyphsAndMergesRuns) {
    CellGrid grid = grid_of({U"</pre> &\"", U" a  b é  "});
    grid.cells[13].ink = grid.cells[15].ink = red;
    EXPECT_EQ(html_of(frame_of(grid)),
              "<span style=\"color:#ffffff\">&lt;/pre&gt; &amp;&quot;</span>\n"
              " <span style=\"color:#ffffff\">a  </span><span style=\"color:#ff0000\">b <i>é</i>  </span>\n");
}

TEST_F(TextFile, EachCellKeepsItsOwnGroundInHtmlAndAnsi) {
    CellGrid grid = grid_of({U"a b"});
    grid.cells[1].ground = red;
    grid.cells[2].ground = blue;
    EXPECT_THAT(written("a.html", frame_of(grid)),
                testing::ContainsRegex(
                    "background(-color)?:#ff0000[^>]*> </span><span[^>]*background(-color)?:#0000ff[^>]*>b"));
    EXPECT_THAT(written("a.ans", frame_of(grid)), testing::ContainsRegex("48;2;255;0;0m .*48;2;0;0;255mb"));
}

TEST_F(TextFile, AMosaicHasInkWhereItIsLightInPlainTextAndFillsItsCellsInHtml) {
    CellGrid grid = grid_of({U"▖▖▖▖\U0001FB00"});
    grid.is_mosaic = true;
    for (const int i : {1, 2, 4}) grid.cells[i].ground = white;
    for (const int i : {1, 3, 4}) grid.cells[i].ink = blue;
    EXPECT_EQ(written("a.txt", frame_of(grid)), "▖▜█ \U0001FB3B\n");
    grid.cells[0] = {U'⠁', black, white};
    grid.cell = {8, 8};
    EXPECT_THAT(written("a.txt", frame_of(grid)), testing::StartsWith("⣾▜⣿"));
    EXPECT_THAT(written("a.html", frame_of(grid)),
                HasSubstr("letter-spacing:0.0000ch;transform:scaleY(0.5000)"));
}

TEST_F(TextFile, HtmlHasTheGridsBackgroundAndCellShape) {
    CellGrid grid = grid_of({U"ab"});
    set_background(grid, blue);
    const std::string tall = written("a.html", frame_of(grid));
    EXPECT_THAT(tall, HasSubstr("<meta charset=\"utf-8\">"));
    EXPECT_THAT(tall, HasSubstr("background:#0000ff"));
    EXPECT_THAT(tall, HasSubstr("line-height:2.0000ch;letter-spacing:0.0000ch"));
    set_background(grid, clear);
    grid.cell = {8, 8};
    const std::string square = written("a.html", frame_of(grid));
    EXPECT_THAT(square, Not(HasSubstr("background")));
    EXPECT_THAT(square, HasSubstr("line-height:1.6667ch;letter-spacing:0.6667ch"));
}

TEST_F(TextFile, HtmlShowsPixelsAsHalfBlocks) {
    const Frame frame = painted({{3, 2}}, [](int x, int y) { return x < 2 && y == 0 ? red : blue; });
    EXPECT_EQ(html_of(frame),
              "<span class=t style=\"color:#ff0000;background-color:#0000ff\">▀▀</span>"
              "<span style=\"background-color:#0000ff\"> </span>\n");
}

TEST_F(TextFile, ASequenceGetsEveryFrame) {
    const auto sink = make_text_file_sink(folder / "f%02d.txt", false, host);
    EXPECT_EQ(sink->frame_limit(), std::nullopt);
    sink->open({});
    sink->write(frame_of(grid_of({U"first"})));
    sink->write(frame_of(grid_of({U"2"})));
    EXPECT_EQ(read_file(folder / "f01.txt"), "first\n");
    sink->commit();
    EXPECT_THAT(folder.names(), ElementsAre("f01.txt", "f02.txt"));
    EXPECT_EQ(read_file(folder / "f02.txt"), "2\n");
}

TEST_F(TextFile, ASingleFileTakesOneFrameAndIsReplacedOnlyAtCommit) {
    write_file(folder / "a.txt", "old");
    EXPECT_REFUSED(make_text_file_sink(folder / "a.txt", false, host), Error, "add -y");
    auto sink = make_text_file_sink(folder / "a.txt", true, host);
    EXPECT_EQ(sink->frame_limit(), 1);
    EXPECT_FALSE(sink->needs(true).pixels);
    EXPECT_TRUE(sink->needs(false).pixels);
    sink->open({});
    sink->write(frame_of(grid_of({U"new"})));
    sink->finish();
    sink.reset();
    EXPECT_THAT(folder.names(), ElementsAre("a.txt"));
    EXPECT_EQ(read_file(folder / "a.txt"), "old");
}

TEST_F(TextFile, AnotherExtensionIsRefused) {
    EXPECT_THAT(text_extensions(), ElementsAre(".txt", ".ans", ".html", ".svg"));
    EXPECT_REFUSED(make_text_file_sink(folder / "a.htm", false, host), UsageError, "'.html'");
}

}  // namespace
}  // namespace gobo::test
