#pragma once

#include <winsock2.h>
#include <ws2tcpip.h>

#include <utility>

#include "win32.hpp"

// The BSD socket calls, and those that differ between systems. `io/posix` has the same.

namespace gobo::sockets {

class Socket {
public:
    explicit Socket(SOCKET socket = INVALID_SOCKET) : socket_(socket) {}
    ~Socket() {
        if (*this) closesocket(socket_);
    }
    Socket(Socket&& other) noexcept : socket_(std::exchange(other.socket_, INVALID_SOCKET)) {}
    Socket& operator=(Socket&& other) noexcept {
        std::swap(socket_, other.socket_);
        return *this;
    }

    SOCKET get() const { return socket_; }
    explicit operator bool() const { return socket_ != INVALID_SOCKET; }

private:
    SOCKET socket_;
};

inline constexpr int no_such_address = WSAEADDRNOTAVAIL;

inline void start() {
    WSADATA about{};
    WSAStartup(MAKEWORD(2, 2), &about);
}

inline int last_error() {
    return WSAGetLastError();
}

inline Socket open_datagram(int family) {
    Socket made(socket(family, SOCK_DGRAM, 0));
    u_long yes = 1;
    ioctlsocket(made.get(), FIONBIO, &yes);
    setsockopt(made.get(), SOL_SOCKET, SO_EXCLUSIVEADDRUSE, reinterpret_cast<const char*>(&yes), sizeof yes);
    return made;
}

inline bool wait_readable(const Socket& socket, int milliseconds) {
    WSAPOLLFD wanted{.fd = socket.get(), .events = POLLRDNORM};
    return WSAPoll(&wanted, 1, milliseconds) > 0;
}

/// Windows keeps no such count for a socket.
inline std::int64_t overflowed(const Socket& /*socket*/) {
    return 0;
}

inline std::string error_text(int code) {
    return win32::error_text(code);
}

inline std::string lookup_error_text(int code) {
    return error_text(code);
}

}  // namespace gobo::sockets
