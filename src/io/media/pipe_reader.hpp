#pragma once

#include <cstdint>
#include <cstdio>
#include <string>

#include "av.hpp"
#include "stream.hpp"

namespace gobo::media {

/// Reads standard input ("-"), a FIFO or a device, and gives up waiting when `stop` is set. FFmpeg's own
/// protocols block in open() and read().
class PipeReader {
public:
    /// Waits for the first bytes.
    PipeReader(const std::string& name, const StopFlag& stop);

    bool is_empty() const { return empty_; }

    /// True for a file that the shell has redirected, and for a GIF.
    bool seekable() const { return seekable_; }

    /// These two answer as the callbacks of an AVIOContext do.
    int read(std::uint8_t* bytes, int size);
    std::int64_t seek(std::int64_t offset, int whence) const;

private:
    static void close_file(std::FILE* file);
    int read_descriptor(void* bytes, int size) const;
    void spool();

    /// Only its descriptor is read.
    Owner<std::FILE, close_file> file_;
    const StopFlag& stop_;
    /// Read already, to see what kind of input it is.
    std::string head_;
    bool empty_ = false;
    bool seekable_ = false;
};

}  // namespace gobo::media
