#pragma once

#include <fcntl.h>
#include <pty.h>
#include <unistd.h>

#include <array>
#include <future>
#include <string>
#include <thread>

#include "fail.hpp"
#include "frame.hpp"

namespace gobo::test {

/// A real pseudo-terminal.
class Pty {
public:
    explicit Pty(Size size) {
        if (openpty(&master_, &slave_, nullptr, nullptr, nullptr) != 0) fail("cannot open a pty");
        resize(size);
    }
    ~Pty() {
        hang_up();
        close(slave_);
    }
    Pty(const Pty&) = delete;
    Pty& operator=(const Pty&) = delete;

    /// The end that a program writes to.
    int fd() const { return slave_; }

    void resize(Size size) const {
        const winsize window{static_cast<unsigned short>(size.height),
                             static_cast<unsigned short>(size.width)};
        ioctl(master_, TIOCSWINSZ, &window);
    }

    /// As when the terminal's window is closed.
    void hang_up() {
        if (master_ >= 0) close(master_);
        master_ = -1;
    }

    /// Waits until something comes out.
    std::string read_some() const {
        std::array<char, 4096> block{};
        const ssize_t count = read(master_, block.data(), block.size());
        if (count <= 0) fail("cannot read the pty");
        return {block.data(), static_cast<std::size_t>(count)};
    }

    /// All that comes out while `action` runs. A NUL sent afterwards marks the end.
    template <class Action>
    std::string capture(Action action) const {
        auto reader = std::async(std::launch::async, [this] {
            std::string bytes;
            while (!bytes.ends_with('\0')) bytes += read_some();
            bytes.pop_back();
            return bytes;
        });
        std::packaged_task<void()> task(action);
        task();
        while (write(slave_, "", 1) != 1) std::this_thread::yield();
        task.get_future().get();
        return reader.get();
    }

private:
    int master_ = -1;
    int slave_ = -1;
};

}  // namespace gobo::test
