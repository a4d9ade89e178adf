#pragma once

#include <linux/sock_diag.h>
#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cstdint>

#include "descriptor.hpp"

// The BSD socket calls, and those that differ between systems. `io/win32` has the same.

namespace gobo::sockets {

using Socket = Descriptor;

inline constexpr int no_such_address = EADDRNOTAVAIL;

inline void start() {}
inline int last_error() {
    return errno;
}

/// It never blocks, and no other socket can share its address.
inline Socket open_datagram(int family) {
    return Socket(socket(family, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

inline bool wait_readable(const Socket& socket, int milliseconds) {
    pollfd wanted{.fd = socket.get(), .events = POLLIN};
    return poll(&wanted, 1, milliseconds) > 0;
}

inline std::int64_t overflowed(const Socket& socket) {
    std::array<std::uint32_t, SK_MEMINFO_VARS> figures{};
    socklen_t size = sizeof figures;
    getsockopt(socket.get(), SOL_SOCKET, SO_MEMINFO, figures.data(), &size);
    return figures[SK_MEMINFO_DROPS];
}

inline std::string error_text(int code) {
    return errno_text(code);
}

inline std::string lookup_error_text(int code) {
    return gai_strerror(code);
}

}  // namespace gobo::sockets
