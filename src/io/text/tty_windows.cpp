#include <io.h>
#include <windows.h>

#include <cerrno>

#include "tty.hpp"

// The front end has put the console in UTF-8, and turned its escape sequences on.

namespace gobo::text::tty {
namespace {

HANDLE handle_of(int fd) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as integers.
    return reinterpret_cast<HANDLE>(_get_osfhandle(fd));
}

}  // namespace

Size size(int fd) {
    CONSOLE_SCREEN_BUFFER_INFO about{};
    if (GetConsoleScreenBufferInfo(handle_of(fd), &about) == FALSE) return {};
    const SMALL_RECT& shown = about.srWindow;
    return {shown.Right - shown.Left + 1, shown.Bottom - shown.Top + 1};
}

bool has_true_color(int /*fd*/) {
    return true;
}

/// A click would otherwise begin a selection, which stops all output until a key is pressed.
std::function<void()> enter_quiet_mode(int /*fd*/) {
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    DWORD before = 0;
    if (GetConsoleMode(input, &before) == FALSE) return [] {};
    SetConsoleMode(input, (before | ENABLE_EXTENDED_FLAGS) & ~ENABLE_QUICK_EDIT_MODE);
    return [=] { SetConsoleMode(input, before); };
}

bool wait_writable(int /*fd*/, int /*milliseconds*/) {
    return true;
}

int write_all(int fd, std::string_view bytes, const std::function<bool()>& /*wait*/) {
    for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
        if (WriteFile(handle_of(fd), bytes.data(), bytes.size(), &count, nullptr) == FALSE)
            return GetLastError() == ERROR_DISK_FULL ? ENOSPC : EPIPE;
    }
    return 0;
}

}  // namespace gobo::text::tty
