#include "console.hpp"

#include <algorithm>
#include <cstdio>

#include "fail.hpp"
#include "media.hpp"
#include "system.hpp"
#include "text.hpp"

namespace gobo::cli {
namespace {

std::string clock_time(double seconds) {
    const long whole = std::lround(seconds);
    if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
    return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

/// Never wider than the terminal: a line that wrapped could not be redrawn.
std::string progress_line(const Progress& progress, double elapsed, int columns) {
    const double done = to_seconds(progress.done);
    const std::string rate =
        fmt::format("{} frames  {:.0f} fps", progress.frames, static_cast<double>(progress.frames) / elapsed);
    const int room = std::max(columns - 1, 0);
    if (!progress.total || done <= 0) return fmt::format("{}  {}", clock_time(done), rate).substr(0, room);

    const double share = std::min(done / std::max(to_seconds(*progress.total), 1e-9), 1.0);
    const std::string figures =
        fmt::format("{:3.0f}%  {}  {} left", 100 * share, rate, clock_time(elapsed / share - elapsed));
    const int width = std::min(30, room - static_cast<int>(figures.size()) - 3);
    if (width < 5) return figures.substr(0, room);
    return fmt::format("[{:.<{}}] {}", std::string(std::lround(share * width), '#'), width, figures);
}

}  // namespace

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        fail("cannot write to standard output: {}", std::generic_category().message(errno));
    }
}

void print_message(std::string_view message) {
    std::fputs(fmt::format("gobo: {}\n", printable(hide_secrets(std::string(message)))).c_str(), stderr);
}

Console::Console(Verbosity verbosity, bool terminal_in_use)
    : verbosity_(verbosity),
      holding_(terminal_in_use && terminal_columns(stderr)),
      has_bar_(verbosity != Verbosity::quiet && !terminal_in_use && terminal_columns(stderr)) {}

Console::~Console() {
    clear_bar();
    for (const std::string& message : held_) print_message(message);
}

void Console::say(Verbosity least, const std::string& message) {
    constexpr std::size_t most_held = 200;
    if (verbosity_ < least) return;
    const std::scoped_lock lock(mutex_);
    if (holding_) {
        if (held_.size() == most_held) held_.erase(held_.begin());
        held_.push_back(message);
        return;
    }
    clear_bar();
    print_message(message);
}

void Console::show(const Progress& progress) {
    if (!has_bar_) return;
    const std::scoped_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    if (!began_) began_ = shown_at_ = now;
    if (now - shown_at_ < std::chrono::milliseconds(100)) return;
    shown_at_ = now;
    const double elapsed = std::chrono::duration<double>(now - *began_).count();
    std::fputs(
        fmt::format("\r{}\x1b[K", progress_line(progress, elapsed, terminal_columns(stderr).value_or(0)))
            .c_str(),
        stderr);
    bar_shown_ = true;
}

void Console::clear_bar() {
    if (std::exchange(bar_shown_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace gobo::cli
