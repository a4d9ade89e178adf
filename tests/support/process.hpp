#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "files.hpp"

namespace gobo::test {

using Command = std::vector<std::string>;

struct Outcome {
    /// The exit status, or 128 plus the signal that ended it.
    int status = 0;
    std::string out;
    std::string err;
    /// User and system time, of all its threads.
    double cpu_seconds = 0;
};

struct Launch {
    /// The working folder, if not the test's own.
    std::string folder;
    /// Descriptors for the standard streams. By default the input is empty and the others are captured.
    int in = -1;
    int out = -1;
    int err = -1;
};

/// A child process, started without a shell. It is killed if it is still running at the end of the scope.
class Process {
public:
    explicit Process(const Command& command, const Launch& launch = {});
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    pid_t pid() const { return pid_; }
    void signal(int number) const;
    Outcome wait();

    /// Interrupts it, as Ctrl-C would, and waits.
    Outcome stop();

    /// What it has written to standard error so far.
    std::string errors() const { return read_file(captured_ / "err"); }

private:
    TempDir captured_;
    pid_t pid_ = 0;
};

Outcome run(const Command& command, const Launch& launch = {});

/// The standard output of a command that must succeed.
std::string output_of(const Command& command, const Launch& launch = {});

}  // namespace gobo::test
