#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "stream.hpp"

// What the command line needs from the operating system.

namespace gobo::cli {

/// Sets the process up, until it ends, and returns the arguments after the program's name.
std::vector<std::string> begin_process(int count, char** arguments);

/// The files that match, where the shell has left that to the program; or else the name alone.
std::vector<std::string> expand_wildcards(const std::string& name);

/// The width of the terminal that the stream goes to, or nothing if it goes elsewhere.
std::optional<int> terminal_columns(std::FILE* stream);

/// Returns the flag that Ctrl-C, or a request to end, will set. A second one calls `abandon` and passes the
/// signal on. A closed pipe or a file size limit becomes an error of the write that meets it.
/// Call this once, before any thread is started.
StopFlag& catch_interrupts(void (*abandon)());

/// Whether such a request has come. The flag does not tell, since a render that fails sets it too.
bool was_interrupted();

/// Ends the process by the signal that set the flag, which is how a shell knows to stop its script too.
[[noreturn]] void pass_interrupt_on();

}  // namespace gobo::cli
