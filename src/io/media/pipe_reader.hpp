#pragma once

#include <cstdint>
#include <string>

#include "stream.hpp"

namespace gobo::media {

/// Reads standard input ("-"), a FIFO or a device, and gives up waiting when `stop` is set. FFmpeg's own
/// protocols block in open() and read().
class PipeReader {
public:
    PipeReader(const std::string& name, const StopFlag& stop);
    ~PipeReader();
    PipeReader(const PipeReader&) = delete;
    PipeReader& operator=(const PipeReader&) = delete;

    /// True for a file that the shell has redirected.
    bool seekable() const;

    /// These two answer as the callbacks of an AVIOContext do.
    int read(std::uint8_t* bytes, int size) const;
    std::int64_t seek(std::int64_t offset, int whence) const;

private:
    int descriptor_;
    const StopFlag& stop_;
};

}  // namespace gobo::media
