#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "process.hpp"

namespace gobo::test {

/// A controller on ALSA or, without that, on the JACK side of the environment's PipeWire, for as long as this
/// lives.
class MidiKeyboard {
public:
    MidiKeyboard(const std::string& program, const std::string& name)
        : process_({"pw-jack", program, name}, {.in = pipe_[0]}) {}
    ~MidiKeyboard() {
        for (const int end : pipe_) close(end);
    }

    /// Bytes in hex, such as "b0 15 7f". Says whether they were sent.
    bool play(const std::string& message) const {
        return write(pipe_[1], (message + "\n").data(), message.size() + 1) > 0;
    }

private:
    std::array<int, 2> pipe_ = [] {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
        return ends;
    }();
    Process process_;
};

}  // namespace gobo::test
