#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host.hpp"
#include "sink.hpp"

namespace gobo {

/// ".txt", ".ans", ".html", ".svg".
std::vector<std::string> text_extensions();

/// Writes the first frame, or a numbered sequence, in the format of the extension, in any letter case.
std::unique_ptr<Sink> make_text_file_sink(const std::string& path, bool overwrite, Host& host);

/// `detect` reads COLORTERM and TERM; `indexed` is the palette of 256.
enum class TermColors { detect, true_color, indexed };

struct TermOptions {
    /// Borrowed. It need not be a terminal.
    int fd = 1;
    TermColors colors = TermColors::detect;
    /// Whether frames wait for their timestamps.
    bool paced = true;
};

/// Plays video on the alternate screen, from its first write(); prints a still where the cursor is.
/// Its preferred_size() leaves a row for the prompt once open() has said that the stream is a still.
std::unique_ptr<Sink> make_term_sink(const TermOptions& options, Host& host, const StopFlag& stop);

/// For a process about to end abruptly: undoes what an open term sink changed, after which that sink
/// writes nothing; otherwise does nothing. From any thread, but not from a signal handler.
void restore_terminal();

}  // namespace gobo
