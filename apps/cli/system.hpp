#pragma once

#include <cstdio>
#include <optional>

#include "stream.hpp"

// What the command line needs from the operating system.

namespace gobo::cli {

/// The width of the terminal that the stream goes to, or nothing if it goes elsewhere.
std::optional<int> terminal_columns(std::FILE* stream);

/// Returns the flag that Ctrl-C, or a request to end, will set. A second one calls `abandon` and ends the
/// process with status 1. A closed pipe or a file size limit becomes an error of the write that meets it.
/// Call this once, before any thread is started.
StopFlag& catch_interrupts(void (*abandon)());

}  // namespace gobo::cli
