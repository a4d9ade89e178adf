#pragma once

#include <memory>
#include <string>
#include <system_error>

#include "gobo/error.hpp"

namespace gobo {

/// An output was given up, since its reader had stopped and the process had been asked to end.
class Stalled : public Error {
public:
    using Error::Error;
};

/// Writes to standard output ("-"), a FIFO or a device, whose reader may never come, or stop. No system can
/// interrupt every such call, so they are made on a thread that can be left behind.
class PipeWriter {
public:
    explicit PipeWriter(std::string path);
    ~PipeWriter();
    PipeWriter(const PipeWriter&) = delete;
    PipeWriter& operator=(const PipeWriter&) = delete;

    /// Waits until the bytes are written, and leaves the string empty. The error is `timed_out` for a stall.
    std::error_code write(std::string& bytes);

    /// Throws unless `error` is none. `name` is for the message.
    static void check(std::error_code error, const std::string& name);

    /// From now on, a write that makes no progress for 2 s fails. For when the process has been asked to end.
    static void limit_waits();

private:
    struct Shared;
    static void serve(const std::shared_ptr<Shared>& shared, const std::string& path);

    std::shared_ptr<Shared> shared_;
};

}  // namespace gobo
