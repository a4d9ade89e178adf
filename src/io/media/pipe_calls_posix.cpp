#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "av.hpp"
#include "clock.hpp"
#include "pipe_calls.hpp"

namespace gobo::media {

int open_pipe(const std::string& name) {
    return name == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                       : open(name.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

int read_pipe(int descriptor, void* bytes, int size, const StopFlag& stop) {
    while (!stop) {
        pollfd wanted{.fd = descriptor, .events = POLLIN};
        if (poll(&wanted, 1, poll_interval.count()) <= 0) continue;
        const ssize_t count = ::read(descriptor, bytes, size);
        if (count >= 0) return count > 0 ? static_cast<int>(count) : AVERROR_EOF;
        if (errno != EINTR && errno != EAGAIN) return AVERROR(errno);
    }
    return AVERROR_EXIT;
}

std::FILE* open_scratch_file() {
    return std::tmpfile();
}

}  // namespace gobo::media
