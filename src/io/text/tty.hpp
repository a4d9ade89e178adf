#pragma once

#include <functional>
#include <string_view>

#include "frame.hpp"

// What a Terminal needs from the system, for a descriptor that need not be a terminal's.

namespace gobo::text::tty {

/// Columns and rows; 0 where they are not known.
Size size(int fd);

/// Whether it is known to show 24-bit colour.
bool has_true_color(int fd);

/// Turns off what would spoil the picture, and returns what undoes that.
std::function<void()> enter_quiet_mode(int fd);

/// False if the time ran out. An error counts as ready, since the write that follows will name it.
bool wait_writable(int fd, int milliseconds);

/// Returns 0 or an errno: EAGAIN if the descriptor was full and `wait` said to give up.
int write_all(int fd, std::string_view bytes, const std::function<bool()>& wait);

}  // namespace gobo::text::tty
