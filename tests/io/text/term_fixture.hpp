#pragma once

#include <gmock/gmock.h>

#include "fixtures.hpp"
#include "pty.hpp"
#include "text_sinks.hpp"

namespace gobo::test {

/// A term sink on a pty whose far end is the Emulator.
class Term : public testing::Test {
protected:
    void start(TermOptions options = {.colors = TermColors::true_color, .paced = false}, bool still = false) {
        options.fd = pty.fd();
        sink = make_term_sink(options, host, stop);
        sink->open({.still = still});
    }

    void resize(Size size) {
        pty.resize(size);
        screen.resize(size);
    }

    /// Returns the bytes that the terminal was sent.
    template <class Action>
    std::string watch(Action action) {
        std::string bytes = pty.capture(action);
        screen.feed(bytes);
        return bytes;
    }

    std::string show(const Frame& frame) {
        return watch([&] { sink->write(frame); });
    }
    std::string show(const CellGrid& grid) { return show(frame_of(grid)); }

    Pty pty{{80, 24}};
    Emulator screen{{80, 24}};
    NearestHost host;
    StopFlag stop = false;
    std::unique_ptr<Sink> sink;
};

}  // namespace gobo::test
