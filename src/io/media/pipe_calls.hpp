#pragma once

#include <cstdio>
#include <string>

#include "stream.hpp"

// What PipeReader needs from the system. Each sets errno if it fails.

namespace gobo::media {

/// A new descriptor for standard input ("-"), a FIFO or a device, without waiting for a writer; or -1.
int open_pipe(const std::string& name);

/// Waits for some bytes, or for `stop`. Answers as the callback of an AVIOContext does.
int read_pipe(int descriptor, void* bytes, int size, const StopFlag& stop);

/// One that is removed when it is closed, or null.
std::FILE* open_scratch_file();

}  // namespace gobo::media
