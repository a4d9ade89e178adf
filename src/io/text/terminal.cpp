#include "terminal.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <system_error>
#include <utility>

#include "fail.hpp"
#include "text.hpp"
#include "text_sinks.hpp"
#include "tty.hpp"

namespace gobo {
namespace text {

struct Terminal::State {
    int fd;
    const StopFlag& stop;
    std::function<void()> restore_modes;
    /// Held while bytes go out, so that the screen is not given back in the middle of a frame.
    std::timed_mutex writing;
    /// Set once nothing more should be drawn.
    std::atomic<bool> muted = false;
};

namespace {

constexpr std::string_view enter_screen = "\x1b[?1049h\x1b[?25l\x1b[?7l";
/// It first ends a synchronized update, in case a frame was cut short.
constexpr std::string_view leave_screen = "\x1b[?2026l\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";

/// No display has more columns or rows, and a wrong COLUMNS should not cost gigabytes.
constexpr int max_terminal_side = 4096;

constexpr int stop_check_ms = 100;
/// How long a terminal that is not reading may hold up the end of the process.
constexpr int timeout_ms = 1000;

/// The terminal that has been taken over, if any.
std::mutex taken_mutex;
Terminal::State* taken = nullptr;

/// The caller holds `taken_mutex`. Errors are ignored: a terminal that is gone needs no restoring.
void release_taken() {
    Terminal::State& state = *std::exchange(taken, nullptr);
    state.restore_modes();
    const std::unique_lock lock(state.writing, std::chrono::milliseconds(timeout_ms));
    const auto wait = [&] { return tty::wait_writable(state.fd, timeout_ms); };
    if (lock && wait()) tty::write_all(state.fd, leave_screen, wait);
}

int side_from(int reported, const char* variable, int fallback) {
    const char* text = std::getenv(variable);
    const double side = reported > 0 ? reported : parse_number(text != nullptr ? text : "").value_or(0);
    return side >= 1 ? static_cast<int>(std::min<double>(side, max_terminal_side)) : fallback;
}

}  // namespace

Terminal::Terminal(int fd, const StopFlag& stop) : state_(new State{fd, stop}) {}

Terminal::~Terminal() {
    give_back();
}

Size Terminal::size() const {
    const Size reported = tty::size(state_->fd);
    return {side_from(reported.width, "COLUMNS", 80), side_from(reported.height, "LINES", 24)};
}

void Terminal::take_over() {
    {
        const std::scoped_lock lock(taken_mutex);
        if (taken != nullptr) fail<UsageError>("the terminal is already showing video; give -o term once");
        taken = state_.get();
        state_->restore_modes = tty::enter_quiet_mode(state_->fd);
    }
    write(enter_screen);
}

void Terminal::give_back() {
    const std::scoped_lock lock(taken_mutex);
    if (taken == state_.get()) release_taken();
}

void Terminal::write(std::string_view bytes) {
    State& state = *state_;
    const std::scoped_lock lock(state.writing);
    if (state.muted) return;
    const int cause = tty::write_all(state.fd, bytes, [&] {
        return tty::wait_writable(state.fd, stop_check_ms) || !(state.stop || state.muted);
    });
    if (cause == EAGAIN) {
        state.muted = true;
    } else if (cause != 0) {
        fail("cannot write to the terminal: {}; keep it open, or write to a file with -o",
             std::generic_category().message(cause));
    }
}

}  // namespace text

void restore_terminal() {
    const std::scoped_lock lock(text::taken_mutex);
    if (text::taken == nullptr) return;
    text::taken->muted = true;
    text::release_taken();
}

}  // namespace gobo
