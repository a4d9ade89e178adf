#pragma once

#include <memory>
#include <string_view>

#include "stream.hpp"

namespace gobo::text {

/// The far end of a borrowed descriptor, which is usually a terminal.
class Terminal {
public:
    Terminal(int fd, const StopFlag& stop);
    ~Terminal();
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;

    /// Columns and rows at this moment. From any thread.
    Size size() const;

    /// Switches to the alternate screen, with no cursor, auto-wrap, echo, or keys that would end or
    /// suspend the process without give_back(). Throws if another Terminal has done so.
    void take_over();

    /// Undoes take_over(), as the destructor and restore_terminal() also do.
    void give_back();

    /// Throws if the terminal is gone. Once `stop` is set, gives up on one that takes nothing more.
    void write(std::string_view bytes);

    struct State;

private:
    std::unique_ptr<State> state_;
};

}  // namespace gobo::text
