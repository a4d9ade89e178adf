#include <glob.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "pipe_writer.hpp"
#include "system.hpp"

namespace gobo::cli {

namespace {

std::atomic<int> first_signal = SIGINT;
std::atomic<bool> interrupted = false;

}  // namespace

std::vector<std::string> begin_process(int count, char** arguments) {
    return {arguments + 1, arguments + count};
}

std::vector<std::string> expand_wildcards(const std::string& name) {
    glob_t found{};
    const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, globfree);
    if (access(name.c_str(), F_OK) == 0 || glob(name.c_str(), 0, nullptr, &found) != 0) return {name};
    return {found.gl_pathv, found.gl_pathv + found.gl_pathc};
}

std::optional<int> terminal_columns(std::FILE* stream) {
    winsize size{};
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0) return std::nullopt;
    return size.ws_col > 0 ? size.ws_col : 80;
}

StopFlag& catch_interrupts(void (*abandon)()) {
    static StopFlag stop = false;
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);

    // A thread takes the signals, so that `abandon` is not held to what is safe in a handler.
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    // Under nohup, a hang-up must stay ignored.
    struct sigaction hang_up{};
    sigaction(SIGHUP, nullptr, &hang_up);
    if (hang_up.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);

    std::thread([signals, abandon] {
        int number = 0;
        sigwait(&signals, &number);
        first_signal = number;
        interrupted = true;
        stop = true;
        PipeWriter::limit_waits();
        // One Ctrl-C can arrive twice, from the terminal and from a wrapper such as timeout or sudo.
        const auto echoes_until = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
        do {
            sigwait(&signals, &number);
        } while (std::chrono::steady_clock::now() < echoes_until);
        abandon();
        pass_interrupt_on();
    }).detach();
    return stop;
}

bool was_interrupted() {
    return interrupted;
}

void pass_interrupt_on() {
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, first_signal);
    std::signal(first_signal, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
    std::raise(first_signal);
    // The first process of a container cannot be ended that way.
    std::_Exit(128 + first_signal);
}

}  // namespace gobo::cli
