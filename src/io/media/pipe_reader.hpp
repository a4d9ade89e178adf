#pragma once

#include <cstdint>
#include <cstdio>
#include <string>

#include "av.hpp"
#include "picture_metadata.hpp"
#include "stream.hpp"

namespace gobo::media {

/// Reads standard input ("-"), a FIFO or a device, and gives up waiting when `stop` is set. FFmpeg's own
/// protocols block in open() and read().
class PipeReader {
public:
    /// Waits for the first bytes.
    PipeReader(const std::string& name, const StopFlag& stop);

    bool is_empty() const { return head_.empty(); }

    /// Its first bytes, enough to tell its format. read() gives them too.
    ByteView head() const { return {reinterpret_cast<const std::uint8_t*>(head_.data()), head_.size()}; }

    /// True for a file that the shell has redirected, and for a GIF or APNG.
    bool seekable() const { return seekable_; }

    /// These two answer as the callbacks of an AVIOContext do.
    int read(std::uint8_t* bytes, int size);
    std::int64_t seek(std::int64_t offset, int whence) const;

private:
    static void close_file(std::FILE* file);
    int read_descriptor(void* bytes, int size) const;
    bool extend_head(std::size_t size);
    void spool();

    /// Only its descriptor is read.
    Owner<std::FILE, close_file> file_;
    const StopFlag& stop_;
    std::string head_;
    /// The end of the head, which has left the descriptor and is yet to be read.
    std::size_t unread_ = 0;
    bool seekable_ = false;
};

}  // namespace gobo::media
