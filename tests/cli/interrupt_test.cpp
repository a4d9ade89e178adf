// Ctrl-C, and the program on a real pseudo-terminal.

#include <poll.h>
#include <sys/stat.h>
#include <termios.h>

#include <csignal>

#include "emulator.hpp"
#include "program.hpp"
#include "pty.hpp"

namespace gobo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The test's own time limit is what ends a wait that never comes true.
template <class Condition>
void wait_until(Condition condition) {
    while (!condition()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

TEST_F(Cli, CtrlCFinishesPlayableFiles) {
    for (const int signal : {SIGINT, SIGTERM}) {
        Process process(
            command("run demo --size 160x90 --duration 9999 -e ascii -y -o a.mp4 -o b.webm -o c.gif -o",
                    {fmt::format("{}-%d.txt", signal)}),
            here);
        wait_until([&] { return std::filesystem::exists(folder / fmt::format("{}-5.txt", signal)); });
        process.signal(signal);
        const Outcome outcome = process.wait();
        EXPECT_EQ(outcome.status, 128 + signal);
        const int frames = frames_in("a.mp4");
        EXPECT_GE(frames, 5);
        EXPECT_THAT(outcome.err, HasSubstr(fmt::format("first {} frames", frames)));
        EXPECT_EQ(frames_in("b.webm"), frames);
        EXPECT_EQ(frames_in("c.gif"), frames);
        EXPECT_THAT(folder.names(), testing::Each(testing::Not(testing::EndsWith(".part"))));
        for (const char* name : {"a.mp4", "b.webm", "c.gif"}) std::filesystem::remove(folder / name);
    }
}

/// Renders without end, and has begun once its first frames are on disk.
class Unfinished : public Cli {
protected:
    Process& begin(const std::string& arguments) {
        process_.emplace(command("run demo --size 160x90 --duration 9999 -o tick%d.txt " + arguments), here);
        wait_until([&] { return std::filesystem::exists(folder / "tick2.txt"); });
        return *process_;
    }

    int hidden_files() const {
        return static_cast<int>(
            std::ranges::count_if(folder.names(), [](const std::string& name) { return name[0] == '.'; }));
    }

private:
    std::optional<Process> process_;
};

TEST_F(Unfinished, ARenderIsKeptBesideTheFileThatItWouldHaveReplaced) {
    for (const char* name : {"a.mp4", "f1.png", "s.json"}) write_file(folder / name, "precious");
    Process& process = begin("-q -y -o a.mp4 -o f%d.png --stats s.json");
    process.signal(SIGHUP);
    const Outcome outcome = process.wait();
    EXPECT_EQ(outcome.status, 128 + SIGHUP);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("'a.partial.mp4'"), HasSubstr("'f%d.partial.png'")));
    for (const char* name : {"a.mp4", "f1.png", "s.json"}) EXPECT_EQ(read_file(folder / name), "precious");
    EXPECT_GE(frames_in("a.partial.mp4"), 2);
    EXPECT_EQ(frames_in("f2.partial.png"), 1);
}

TEST_F(Unfinished, WhatAKilledRunLeavesGoesWithTheNextButALiveOnesStays) {
    Process& process = begin("-o a.mp4");
    process.signal(SIGSTOP);
    const int hidden = hidden_files();
    ok("run --size 8x8 -o b.png");
    EXPECT_GE(hidden_files(), std::max(hidden - 1, 2));
    process.signal(SIGKILL);
    process.wait();
    ok("run --size 8x8 -o c.png");
    EXPECT_EQ(hidden_files(), 0);
}

TEST_F(Cli, ANameThatIsTakenMeanwhileCostsNoOutput) {
    ASSERT_EQ(mkfifo((folder / "gate.y4m").c_str(), 0600), 0);
    Process process(command("run demo --size 64x36 --frames 9 -o a.mp4 -o b.webm -o gate.y4m"), here);
    wait_until([&] { return folder.names().size() > 2; });
    write_file(folder / "a.mp4", "theirs");
    output_of({"cat", folder / "gate.y4m"});
    const Outcome outcome = process.wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("'a-2.mp4'"));
    EXPECT_EQ(read_file(folder / "a.mp4"), "theirs");
    for (const char* name : {"a-2.mp4", "b.webm"}) EXPECT_EQ(frames_in(name), 9);
}

TEST_F(Cli, AfterASignalStalledReadersAreAbandonedAndTheOtherOutputsFinish) {
    std::array<int, 2> unread{};
    ASSERT_EQ(pipe(unread.data()), 0);
    ASSERT_EQ(mkfifo((folder / "nobody.y4m").c_str(), 0600), 0);
    here.out = unread[1];
    Process process(command("run demo -o a.mp4 -o - -o nobody.y4m"), here);
    pollfd output{.fd = unread[0], .events = POLLIN};
    poll(&output, 1, -1);
    process.signal(SIGTERM);
    const Outcome outcome = process.wait();
    EXPECT_EQ(outcome.status, 128 + SIGTERM);
    EXPECT_THAT(outcome.err, HasSubstr("standard output was abandoned"));
    EXPECT_GE(frames_in("a.mp4"), 1);
    for (const int end : unread) close(end);
}

TEST_F(Cli, CtrlCBeforeAnyInputLeavesTheOldFile) {
    write_file(folder / "a.mp4", "precious");
    std::array<int, 2> silent{};
    ASSERT_EQ(pipe(silent.data()), 0);
    here.in = silent[0];
    Process process(command("run - -y -o a.mp4 --stats s.json"), here);
    wait_until([&] { return folder.names().size() > 1; });
    process.signal(SIGINT);
    EXPECT_EQ(process.wait().status, 1);
    EXPECT_THAT(folder.names(), ElementsAre("a.mp4"));
    EXPECT_EQ(read_file(folder / "a.mp4"), "precious");
    for (const int end : silent) close(end);
}

TEST_F(Cli, ASecondCtrlCRemovesUnfinishedFilesAndStillSavesThePreset) {
    std::array<int, 2> unread{};
    ASSERT_EQ(pipe(unread.data()), 0);
    here.out = unread[1];
    Process process(command("run demo -e sobel --save-preset p.toml -o a.mp4 -o -"), here);
    pollfd output{.fd = unread[0], .events = POLLIN};
    poll(&output, 1, -1);
    wait_until([&] {
        process.signal(SIGINT);
        return folder.names() == std::vector<std::string>{"p.toml"};
    });
    EXPECT_EQ(process.wait().status, 128 + SIGINT);
    EXPECT_THAT(read_file(folder / "p.toml"), HasSubstr("sobel"));
    for (const int end : unread) close(end);
}

TEST_F(Cli, TermFollowsAResizeAndCtrlCRestoresTheTerminal) {
    const Pty pty({80, 24});
    Emulator screen({80, 24});
    termios before{};
    tcgetattr(pty.fd(), &before);
    Process process(command("run demo -e ascii edges=off ramp=#"), {.out = pty.fd(), .err = pty.fd()});
    // The demo is 16:9, so it fills the width and leaves the last row bare.
    const auto play_until_it_fits = [&](int rows) {
        const auto fits = [&] {
            for (int row = 0; row < screen.size().height; ++row) {
                if (screen.line(row) != std::string(row < rows ? screen.size().width : 0, '#')) return false;
            }
            return true;
        };
        for (int reads = 0; reads < 300 && !fits(); ++reads) screen.feed(pty.read_some());
        return fits();
    };
    ASSERT_TRUE(play_until_it_fits(23));
    EXPECT_FALSE(screen.cursor_visible);

    pty.resize({40, 12});
    screen.resize({40, 12});
    screen.feed("\x1b[2J");
    ASSERT_TRUE(play_until_it_fits(11));

    screen.feed(pty.capture([&] {
        process.signal(SIGINT);
        EXPECT_EQ(process.wait().status, 0);
    }));
    EXPECT_TRUE(screen.cursor_visible);
    EXPECT_FALSE(screen.alternate_screen);
    screen.feed("\x1b[Hx");
    EXPECT_EQ(screen.at(0, 0).ink, clear);
    EXPECT_EQ(screen.at(0, 0).paper, clear);
    termios after{};
    tcgetattr(pty.fd(), &after);
    EXPECT_EQ(after.c_lflag, before.c_lflag);
    EXPECT_EQ(after.c_oflag, before.c_oflag);
}

TEST_F(Cli, RawVideoNeitherComesFromNorGoesToATerminal) {
    const Pty pty({80, 24});
    EXPECT_THAT(run(command("run - -o null"), {.in = pty.fd()}).err, HasSubstr("is a terminal"));
    EXPECT_THAT(run(command("run demo -o -"), {.out = pty.fd()}).err, HasSubstr("not for a terminal"));
}

TEST_F(Cli, TermShowsASmallGridAsItIs) {
    const Pty pty({80, 24});
    Emulator screen({80, 24});
    screen.feed(pty.capture(
        [&] { run(command("run --size 80x32 --frames 1 -e ascii ramp=# --unpaced"), {.out = pty.fd()}); }));
    EXPECT_EQ(screen.line(1), "##########");
    EXPECT_EQ(screen.line(2), "");
}

TEST_F(Cli, AProgressBarShowsOnATerminalAndIsCleared) {
    const Pty pty({80, 24});
    Emulator screen({80, 24});
    Process process(command("run demo --size 64x36 --duration 999999 -o null"), {.err = pty.fd()});
    while (!screen.line(0).ends_with("left")) screen.feed(pty.read_some());
    EXPECT_THAT(screen.line(0),
                testing::MatchesRegex(R"(\[[#.]+\] +[0-9]+%  [0-9]+ frames  [0-9]+ fps  [0-9:]+ left)"));
    screen.feed(pty.capture([&] {
        process.signal(SIGINT);
        process.wait();
    }));
    EXPECT_THAT(screen.line(0), testing::MatchesRegex("gobo: interrupted.* frames"));
}

}  // namespace
}  // namespace gobo::test
