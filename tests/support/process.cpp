#include "process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <utility>

#include "fail.hpp"

namespace gobo::test {

Process::Process(const Command& command, const Launch& launch) {
    write_file(captured_ / "out", "");
    write_file(captured_ / "err", "");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const auto attach = [&](int stream, int given, const std::string& otherwise, int flags) {
        if (given >= 0) {
            posix_spawn_file_actions_adddup2(&actions, given, stream);
        } else {
            posix_spawn_file_actions_addopen(&actions, stream, otherwise.c_str(), flags, 0);
        }
    };
    attach(STDIN_FILENO, launch.in, "/dev/null", O_RDONLY);
    attach(STDOUT_FILENO, launch.out, captured_ / "out", O_WRONLY);
    attach(STDERR_FILENO, launch.err, captured_ / "err", O_WRONLY);
    if (!launch.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());

    Command words = command;
    std::vector<char*> argv;
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
    const int error = posix_spawnp(&pid_, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) fail("cannot start {}: {}", command[0], std::generic_category().message(error));
}

Process::~Process() {
    if (pid_ == 0) return;
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
}

void Process::signal(int number) const {
    if (pid_ != 0) kill(pid_, number);
}

Outcome Process::wait() {
    if (pid_ == 0) fail("the process has already been waited for");
    int status = 0;
    rusage usage{};
    wait4(std::exchange(pid_, 0), &status, 0, &usage);
    const auto seconds = [](timeval time) { return time.tv_sec + time.tv_usec / 1e6; };
    return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            .out = read_file(captured_ / "out"),
            .err = read_file(captured_ / "err"),
            .cpu_seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime)};
}

Outcome Process::stop() {
    signal(SIGINT);
    return wait();
}

Outcome run(const Command& command, const Launch& launch) {
    return Process(command, launch).wait();
}

std::string output_of(const Command& command, const Launch& launch) {
    Outcome outcome = run(command, launch);
    if (outcome.status != 0) fail("{} gave {}: {}", fmt::join(command, " "), outcome.status, outcome.err);
    return std::move(outcome.out);
}

}  // namespace gobo::test
