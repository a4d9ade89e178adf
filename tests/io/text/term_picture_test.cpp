#include <cmath>
#include <cstdlib>

#include "term_fixture.hpp"

namespace gobo::test {
namespace {

TEST_F(Term, ScreenEqualsTheLatestGridAfterAnySequence) {
    std::mt19937 random(1);
    const auto between = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
    start();
    for (int scene = 0; scene < 60; ++scene) {
        const int span = between(1, 2);
        const Size room{between(1, 40), between(1, 16)};
        // Every other scene keeps the terminal, so that only the grid's shape changes.
        if (scene % 2 == 0) resize({room.width * 2, room.height});
        const Size terminal = screen.size();
        Size size{terminal.width / span, terminal.height};
        int& shorter = between(0, 1) == 0 ? size.width : size.height;
        if (between(0, 2) > 0) shorter = between(1, shorter);

        CellGrid grid = filled_grid(size, U' ');
        grid.cell = {8 * span, 16};
        grid.repertoire = span == 2 ? U"  .#é漢字" : U"  .#@é█";
        for (int step = 0; step < 8; ++step) {
            if (between(0, 4) == 0) grid.background = std::array{black, blue, clear}[between(0, 2)];
            scramble(grid, std::array{0, 3, 30, 100}[between(0, 3)], random);
            show(grid);
            const int left = (terminal.width - size.width * span) / 2;
            ASSERT_EQ(screen.difference(grid, left, (terminal.height - size.height) / 2, span), "")
                << "scene " << scene << ", step " << step;
        }
    }
}

TEST_F(Term, SendsOnlyWhatChanged) {
    start();
    CellGrid grid = filled_grid({80, 24}, U'.');
    grid.cells[5].glyph = U' ';
    EXPECT_LT(show(grid).size(), 80 * 24 + 200) << "colours are set once";
    EXPECT_EQ(show(grid), "");
    grid.cells[5].ink = red;
    EXPECT_EQ(show(grid), "") << "a space has no ink";

    for (const int column : {10, 13, 30}) grid.cells[2 * 80 + column].glyph = U'#';
    grid.cells[3 * 80] = {U'@', red};
    EXPECT_EQ(show(grid), "\x1b[?2026h\x1b[3;11H#..#\x1b[16C#\r\n\x1b[38;2;255;0;0m@\x1b[?2026l");
}

TEST_F(Term, MixesInkTowardTheBackgroundAndBlanksWhatCannotBeShown) {
    resize({6, 1});
    start();
    CellGrid grid = grid_of({U"ab\x1b\u009b\u0301c"});
    set_background(grid, blue);
    grid.cells[0].ink = {255, 0, 0, 51};
    grid.cells[1].ink = {255, 0, 0, 0};
    show(grid);
    EXPECT_EQ(screen.line(0), "a    c");
    EXPECT_EQ(screen.at(0, 0).ink, (Rgba{51, 0, 204}));
}

TEST_F(Term, AWideGlyphInTheRepertoireWidensEveryCell) {
    resize({6, 1});
    start();
    CellGrid grid = grid_of({U"a漢b"});
    grid.cell = {8, 8};
    show(grid);
    EXPECT_EQ(screen.line(0), "a 漢b");
    grid.cells[1].glyph = U'c';
    show(grid);
    EXPECT_EQ(screen.line(0), "a c b");
}

TEST_F(Term, IndexedColoursAreTheNearestOfXtermsPalette) {
    const auto distance = [](Rgba color, int index) {
        const auto level = [](int step) { return step == 0 ? 0 : 55 + 40 * step; };
        std::array rgb{level((index - 16) / 36), level((index - 16) / 6 % 6), level((index - 16) % 6)};
        if (index >= 232) rgb.fill(8 + 10 * (index - 232));
        return std::hypot(color.r - rgb[0], color.g - rgb[1], color.b - rgb[2]);
    };
    std::mt19937 random(2);
    CellGrid grid = filled_grid({80, 24}, U'#');
    scramble(grid, 100, random);
    for (int level = 0; level < 256; ++level) {
        const auto grey = static_cast<std::uint8_t>(level);
        grid.cells[level].ink = {grey, grey, grey};
        grid.cells[256 + level].ink = {grey, grey, static_cast<std::uint8_t>(level + 7)};
    }
    start({.colors = TermColors::indexed, .paced = false});
    EXPECT_THAT(show(grid), testing::Not(testing::HasSubstr("8;2;")));
    for (int i = 0; i < 80 * 24; ++i) {
        const int chosen = screen.at(i % 80, i / 80).index;
        ASSERT_GE(chosen, 16);
        const Rgba ink = grid.cells[i].ink;
        for (int other = 16; other < 256; ++other)
            ASSERT_LE(distance(ink, chosen), distance(ink, other) + 1e-9);
    }
}

TEST_F(Term, DetectsTrueColourFromTheEnvironment) {
    const auto is_true_color = [&](const char* colorterm, const char* term) {
        setenv("COLORTERM", colorterm, 1);
        setenv("TERM", term, 1);
        start({.paced = false});
        show(filled_grid({80, 24}, U'#'));
        return screen.at(0, 0).index < 0;
    };
    EXPECT_TRUE(is_true_color("truecolor", "xterm"));
    EXPECT_TRUE(is_true_color("24BIT", "xterm"));
    EXPECT_TRUE(is_true_color("", "xterm-direct"));
    EXPECT_FALSE(is_true_color("yes", "xterm-256color"));
}

TEST_F(Term, PixelsAreHalfBlocks) {
    const auto paint = [](int x, int y) {
        if (x == y) return clear;
        return Rgba{static_cast<std::uint8_t>(x), static_cast<std::uint8_t>(y / 3), 9};
    };
    start();
    show(painted({.size = {160, 96}, .alpha = true}, [&](int x, int y) { return paint(x / 2, y / 2); }));
    for (int y = 0; y < 48; ++y) {
        for (int x = 0; x < 80; ++x) {
            const Emulator::Shown cell = screen.at(x, y / 2);
            ASSERT_EQ(cell.glyph == (y % 2 == 0 ? U'▀' : U'▄') ? cell.ink : cell.paper, paint(x, y))
                << x << "," << y;
        }
    }
}

TEST_F(Term, KeepsAConversionUntilAFormatChanges) {
    start();
    const FrameFormat yuv{{64, 36}, Layout::yuv420};
    show(flat(yuv, white));
    show(flat(yuv, black));
    EXPECT_EQ(host.conversions, 1);
    resize({40, 12});
    show(flat(yuv, white));
    show(flat({{32, 18}, Layout::yuv420}, white));
    EXPECT_EQ(host.conversions, 3);
    show(flat({sink->preferred_size({64, 36}, std::nullopt)}, red));
    EXPECT_EQ(host.conversions, 3) << "RGB of the preferred size needs none";
    EXPECT_EQ(screen.at(0, 5).paper, red);
}

TEST_F(Term, PrefersTheLargestSizeOfThePicturesShape) {
    start();
    EXPECT_EQ(sink->preferred_size({1920, 1080}, Size{8, 16}), (Size{80 * 8, 23 * 16}));
    EXPECT_EQ(sink->preferred_size({640, 480}, Size{8, 16}), (Size{64 * 8, 24 * 16}));
    EXPECT_EQ(sink->preferred_size({640, 480}, Size{8, 8}), (Size{64 * 8, 48 * 8}));
    EXPECT_EQ(sink->preferred_size({640, 480}, std::nullopt), (Size{64, 48}));
    EXPECT_EQ(sink->preferred_size({16'384, 1}, std::nullopt), (Size{80, 2}));
    pty.resize({1000, 500});
    for (const Size own : {Size{100, 100}, Size{1000, 10}, Size{10, 1000}}) {
        const Size size = sink->preferred_size(own, Size{64, 128});
        EXPECT_NO_THROW(check_frame_size(size.width, size.height));
    }
}

TEST_F(Term, AGridOfThePreferredSizeIsShownOneToOne) {
    std::mt19937 random(3);
    const auto up_to = [&](int high) { return std::uniform_int_distribution(1, high)(random); };
    start();
    for (int trial = 0; trial < 100; ++trial) {
        // The first trial's terminal is wider than the largest frame of its cells.
        const Size terminal = trial == 0 ? Size{300, 9} : Size{1 + up_to(90), up_to(30)};
        const int width = trial == 0 ? 64 : 3 + up_to(20);
        resize(terminal);
        const Size own = trial == 0 ? Size{4000, 100} : Size{up_to(2000), up_to(2000)};
        const Size size = sink->preferred_size(own, Size{width, 2 * width});
        CellGrid grid = filled_grid({size.width / width, size.height / (2 * width)}, U'#');
        grid.cell = {width, 2 * width};
        scramble(grid, 100, random);
        show(grid);
        ASSERT_EQ(
            screen.difference(grid, (terminal.width - grid.columns) / 2, (terminal.height - grid.rows) / 2),
            "")
            << "trial " << trial;
    }
}

TEST_F(Term, SquareCellsKeepThePicturesShape) {
    resize({8, 2});
    start();
    CellGrid grid = grid_of({U"abcd", U"abcd", U"efgh", U"efgh"});
    grid.cell = {8, 8};
    show(grid);
    EXPECT_EQ(screen.difference(grid_of({U"abcd", U"efgh"}), 2, 0), "");
}

TEST_F(Term, TheFrameAfterAResizeFits) {
    const auto framed = [](Size size, int border) {
        CellGrid grid = filled_grid(size, U'#');
        for (int y = border; y < size.height - border; ++y) {
            for (int x = border; x < size.width - border; ++x) grid.cells[y * size.width + x] = {U'.', red};
        }
        return grid;
    };
    start();
    show(framed({80, 24}, 2));
    resize({40, 12});
    show(framed({80, 24}, 2));
    EXPECT_EQ(screen.difference(framed({40, 12}, 1), 0, 0), "");
    resize({100, 24});
    show(framed({40, 12}, 1));
    EXPECT_EQ(screen.difference(framed({40, 12}, 1), 30, 6), "");
}

}  // namespace
}  // namespace gobo::test
