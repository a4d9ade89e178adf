#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "av.hpp"
#include "fail.hpp"
#include "pipe_reader.hpp"

namespace gobo::media {

PipeReader::PipeReader(const std::string& name, const StopFlag& stop)
    : descriptor_(name == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(name.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)),
      stop_(stop) {
    if (descriptor_ < 0) fail("{}", error_text(AVERROR(errno)));
}

PipeReader::~PipeReader() {
    close(descriptor_);
}

bool PipeReader::seekable() const {
    struct stat about{};
    return fstat(descriptor_, &about) == 0 && S_ISREG(about.st_mode) && lseek(descriptor_, 0, SEEK_CUR) == 0;
}

int PipeReader::read(std::uint8_t* bytes, int size) const {
    constexpr int patience_ms = 50;
    while (!stop_) {
        pollfd wanted{.fd = descriptor_, .events = POLLIN};
        if (poll(&wanted, 1, patience_ms) <= 0) continue;
        const ssize_t count = ::read(descriptor_, bytes, size);
        if (count >= 0) return count > 0 ? static_cast<int>(count) : AVERROR_EOF;
        if (errno != EINTR && errno != EAGAIN) return AVERROR(errno);
    }
    return AVERROR_EXIT;
}

std::int64_t PipeReader::seek(std::int64_t offset, int whence) const {
    if (whence == AVSEEK_SIZE) {
        struct stat about{};
        return fstat(descriptor_, &about) == 0 ? about.st_size : AVERROR(errno);
    }
    const off_t position = lseek(descriptor_, offset, whence & ~AVSEEK_FORCE);
    return position >= 0 ? position : AVERROR(errno);
}

}  // namespace gobo::media
