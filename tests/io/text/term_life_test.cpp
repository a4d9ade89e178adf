#include <termios.h>

#include <cstdio>
#include <cstdlib>
#include <thread>

#include "checks.hpp"
#include "pacer.hpp"
#include "term_fixture.hpp"

namespace gobo::test {
namespace {

using namespace std::chrono_literals;

enum class Ending { finish, destructor, abrupt };

class TermEnding : public Term, public testing::WithParamInterface<Ending> {};

TEST_P(TermEnding, RestoresTheScreenCursorColoursAndModes) {
    const auto modes = [&] {
        termios now{};
        tcgetattr(pty.fd(), &now);
        return std::tuple(now.c_lflag, now.c_oflag, now.c_cc[VSUSP], now.c_cc[VQUIT], now.c_cc[VINTR]);
    };
    const auto before = modes();
    screen.feed("$ gobo\r\n");
    start();
    show(filled_grid({80, 24}, U'#'));
    resize({40, 12});
    show(filled_grid({80, 24}, U'@'));
    EXPECT_TRUE(screen.alternate_screen);
    EXPECT_FALSE(screen.cursor_visible);
    screen.feed("\x1b[H" + std::string(41, 'x'));
    EXPECT_EQ(screen.at(0, 1).glyph, U'@') << "auto-wrap is off";
    const auto [local, output, suspend, quit, interrupt] = modes();
    EXPECT_EQ(local & (ECHO | ISIG), ISIG);
    EXPECT_EQ(suspend, _POSIX_VDISABLE);
    EXPECT_EQ(quit, _POSIX_VDISABLE);
    EXPECT_EQ(interrupt, '\x03');

    watch([&] {
        if (GetParam() == Ending::finish) sink->finish();
        if (GetParam() == Ending::destructor) sink.reset();
        if (GetParam() == Ending::abrupt) {
            std::thread(restore_terminal).join();
            sink->write(frame_of(filled_grid({80, 24}, U'%')));
        }
    });
    EXPECT_FALSE(screen.alternate_screen);
    EXPECT_TRUE(screen.cursor_visible);
    EXPECT_EQ(modes(), before);
    screen.feed(std::string(41, 'x'));
    EXPECT_EQ(screen.line(0), "$ gobo");
    EXPECT_EQ(screen.line(2), "x") << "auto-wrap is on";
    EXPECT_EQ(screen.at(0, 1).ink, clear);
    EXPECT_EQ(screen.at(0, 1).paper, clear);

    EXPECT_EQ(watch([&] { sink.reset(); }), "");
    EXPECT_EQ(watch(restore_terminal), "");
}

INSTANTIATE_TEST_SUITE_P(Each, TermEnding,
                         testing::Values(Ending::finish, Ending::destructor, Ending::abrupt));

TEST_F(Term, AStillIsPrintedInlineAboveThePrompt) {
    start({.colors = TermColors::true_color}, true);
    ASSERT_EQ(sink->preferred_size({100, 100}, Size{8, 16}), (Size{46 * 8, 23 * 16}));
    std::mt19937 random(4);
    CellGrid grid = filled_grid({46, 23}, U'#');
    scramble(grid, 100, random);
    std::string bytes = show(grid);
    bytes += watch([&] { sink->finish(); });
    EXPECT_THAT(bytes, testing::Not(testing::HasSubstr("\x1b[?"))) << "no mode is changed";
    EXPECT_EQ(screen.difference(grid, 0, 0), "");
    screen.feed("$");
    EXPECT_EQ(screen.line(23), "$");
}

TEST_F(Term, AVideoOfOneFrameIsLeftPrinted) {
    start();
    show(filled_grid({48, 24}, U'#'));
    watch([&] { sink->finish(); });
    EXPECT_FALSE(screen.alternate_screen);
    EXPECT_EQ(screen.difference(filled_grid({46, 23}, U'#'), 0, 0), "");
}

TEST_F(Term, ALargeFrameArrivesWholeThroughANonBlockingDescriptor) {
    resize({200, 100});
    fcntl(pty.fd(), F_SETFL, O_NONBLOCK);
    std::mt19937 random(5);
    CellGrid grid = filled_grid({200, 100}, U'█');
    scramble(grid, 100, random);
    start();
    EXPECT_GT(show(grid).size(), 200'000);
    EXPECT_EQ(screen.difference(grid, 0, 0), "");

    // Now nobody reads. Only the stop flag lets this write end.
    scramble(grid, 100, random);
    stop = true;
    sink->write(frame_of(grid));
    pty.hang_up();
}

TEST_F(Term, AClosedTerminalIsAnError) {
    start();
    show(filled_grid({80, 24}, U'#'));
    pty.hang_up();
    EXPECT_REFUSED(sink->write(frame_of(filled_grid({80, 24}, U'@'))), Error, "cannot write to the terminal");
}

TEST_F(Term, OnlyOneSinkPlaysAtATime) {
    start();
    show(filled_grid({80, 24}, U'#'));
    const auto second = make_term_sink({.fd = pty.fd()}, host, stop);
    second->open({});
    EXPECT_REFUSED(second->write(frame_of(filled_grid({80, 24}, U'@'))), UsageError, "-o term once");
}

TEST_F(Term, WithoutATerminalTheSizeComesFromTheEnvironment) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
    const auto to_file = make_term_sink({.fd = fileno(file.get())}, host, stop);
    setenv("COLUMNS", "100", 1);
    setenv("LINES", "50", 1);
    EXPECT_EQ(to_file->preferred_size({500, 500}, std::nullopt), (Size{100, 100}));
    setenv("COLUMNS", "wide", 1);
    unsetenv("LINES");
    EXPECT_EQ(to_file->preferred_size({800, 480}, std::nullopt), (Size{80, 48}));
}

/// A sink that missed the flag would sleep for a day.
TEST_F(Term, StoppingEndsEveryWait) {
    start({.colors = TermColors::true_color});
    show(filled_grid({80, 24}, U'#'));
    Frame late = frame_of(filled_grid({80, 24}, U'@'));
    late.pts = late.duration = 24h;
    const std::jthread stopper([&] {
        std::this_thread::sleep_for(30ms);
        stop = true;
    });
    show(late);
    EXPECT_TRUE(stop) << "the frame did not wait for its time";
    watch([&] { sink->finish(); });
    EXPECT_FALSE(screen.alternate_screen);
}

/// No terminal can draw a frame in one tick.
TEST_F(Term, SkippedFramesAreCountedUnlessUnpaced) {
    for (const bool paced : {true, false}) {
        start({.colors = TermColors::true_color, .paced = paced});
        for (const char32_t glyph : {U'a', U'b', U'c'}) {
            Frame frame = frame_of(filled_grid({80, 24}, glyph));
            frame.pts = Ticks(glyph);
            frame.duration = Ticks(1);
            show(frame);
        }
        EXPECT_EQ(sink->dropped(), paced ? 2 : 0);
        EXPECT_EQ(screen.at(0, 0).glyph, paced ? U'a' : U'c');
    }
}

/// Plays frames of 40 ms against a clock that only the test moves.
class Pacing : public testing::Test {
protected:
    using Milliseconds = std::chrono::milliseconds;

    /// When the next frame was drawn, or -1 if it was skipped.
    int play(Milliseconds to_arrive, Milliseconds to_draw) {
        now += to_arrive;
        const auto due = pacer.schedule(std::exchange(pts, pts + 40ms), 40ms, now);
        if (!due) return -1;
        const auto began = std::max(now, *due);
        now = began + to_draw;
        pacer.drew(to_draw);
        return milliseconds(began);
    }

    static int milliseconds(Clock::time_point time) { return time.time_since_epoch() / 1ms; }

    text::Pacer pacer;
    Clock::time_point now;
    Ticks pts = 7s;
};

TEST_F(Pacing, FramesAppearAtTheirTimesFromTheFirst) {
    EXPECT_EQ(play(500ms, 5ms), 500);
    EXPECT_EQ(play(1ms, 30ms), 540);
    pts += 1s;
    EXPECT_EQ(play(1ms, 5ms), 1580);
    EXPECT_EQ(milliseconds(pacer.end()), 1620);
}

TEST_F(Pacing, AStallUpstreamMovesTheSchedule) {
    play(0ms, 5ms);
    EXPECT_EQ(play(995ms, 5ms), 1000);
    EXPECT_EQ(play(0ms, 5ms), 1040);
}

TEST_F(Pacing, JitterUpstreamCostsNoTime) {
    play(0ms, 5ms);
    EXPECT_EQ(play(55ms, 5ms), 60);
    EXPECT_EQ(play(0ms, 5ms), 80);
}

TEST_F(Pacing, ASlowInputLosesNoFrame) {
    for (int frame = 0; frame < 100; ++frame) ASSERT_EQ(play(50ms, 20ms), 50 + frame * 70);
}

TEST_F(Pacing, ASlowTerminalSkipsFramesAndKeepsTime) {
    int drawn = 0;
    for (int frame = 0; frame < 100; ++frame) {
        const int time = play(0ms, 100ms);
        if (time < 0) continue;
        ++drawn;
        ASSERT_THAT(time - frame * 40, testing::AllOf(testing::Ge(0), testing::Le(40)));
    }
    EXPECT_NEAR(drawn, 40, 1);
}

}  // namespace
}  // namespace gobo::test
