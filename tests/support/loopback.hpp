#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <string>
#include <string_view>

#include "fail.hpp"

namespace gobo::test {

/// A socket on a loopback port of the system's choosing.
class LoopbackSocket {
public:
    explicit LoopbackSocket(int type) : fd_(socket(AF_INET, type | SOCK_CLOEXEC, 0)) {
        sockaddr_in address = at(0);
        socklen_t size = sizeof address;
        auto* general = reinterpret_cast<sockaddr*>(&address);
        if (bind(fd_, general, size) != 0 || getsockname(fd_, general, &size) != 0)
            fail("cannot bind a socket");
        port_ = ntohs(address.sin_port);
    }
    ~LoopbackSocket() { close(fd_); }
    LoopbackSocket(const LoopbackSocket&) = delete;
    LoopbackSocket& operator=(const LoopbackSocket&) = delete;

    int fd() const { return fd_; }
    int port() const { return port_; }

    void send(int port, std::string_view bytes) const {
        const sockaddr_in address = at(port);
        sendto(fd_, bytes.data(), bytes.size(), 0, reinterpret_cast<const sockaddr*>(&address),
               sizeof address);
    }

private:
    static sockaddr_in at(int port) {
        return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    }

    int fd_;
    int port_ = 0;
};

inline std::string free_port(int type) {
    return std::to_string(LoopbackSocket(type).port());
}

}  // namespace gobo::test
