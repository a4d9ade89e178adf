#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "text.hpp"
#include "tty.hpp"

namespace gobo::text::tty {

Size size(int fd) {
    winsize reported{};
    ioctl(fd, TIOCGWINSZ, &reported);
    return {reported.ws_col, reported.ws_row};
}

bool has_true_color(int /*fd*/) {
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return lower_case(value != nullptr ? value : "");
    };
    const std::string claim = variable("COLORTERM");
    return claim == "truecolor" || claim == "24bit" || variable("TERM").ends_with("-direct");
}

std::function<void()> enter_quiet_mode(int fd) {
    termios before{};
    if (tcgetattr(fd, &before) != 0) return [] {};
    termios modes = before;
    modes.c_lflag &= ~(ECHO | ECHONL);
    // Or Ctrl-C would throw away output that is on its way, from the middle of a sequence.
    modes.c_lflag |= NOFLSH;
    // Looking for newlines to translate costs the kernel more than making the frame costs us.
    modes.c_oflag &= ~OPOST;
    modes.c_cc[VSUSP] = modes.c_cc[VQUIT] = _POSIX_VDISABLE;
    tcsetattr(fd, TCSANOW, &modes);
    return [=] { tcsetattr(fd, TCSANOW, &before); };
}

bool wait_writable(int fd, int milliseconds) {
    pollfd request{.fd = fd, .events = POLLOUT};
    return poll(&request, 1, milliseconds) != 0;
}

int write_all(int fd, std::string_view bytes, const std::function<bool()>& wait) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(fd, bytes.data(), bytes.size());
        if (count >= 0) {
            bytes.remove_prefix(count);
        } else if (const int cause = errno; cause != EINTR && (cause != EAGAIN || !wait())) {
            return cause;
        }
    }
    return 0;
}

}  // namespace gobo::text::tty
