#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <random>
#include <string>
#include <string_view>

#include "fail.hpp"

namespace gobo::test {

/// A socket on a loopback port: by default, one of the system's choosing.
class LoopbackSocket {
public:
    explicit LoopbackSocket(int type, int port = 0) : fd_(socket(AF_INET, type | SOCK_CLOEXEC, 0)) {
        sockaddr_in address = at(port);
        socklen_t size = sizeof address;
        auto* general = reinterpret_cast<sockaddr*>(&address);
        if (bind(fd_, general, size) != 0 || getsockname(fd_, general, &size) != 0) {
            close(fd_);
            fail("cannot bind a socket");
        }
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

/// A port that stays free until this test uses it, and again whenever its server restarts. It is below the
/// range from which the system serves clients: there, any connection could take it, and a client that keeps
/// trying it could connect to itself. Other tests keep off it for as long as this process holds a name for
/// it.
inline std::string free_port(int type) {
    while (true) {
        const int port = 20'000 + static_cast<int>(std::random_device()() % 10'000);
        sockaddr_un name{.sun_family = AF_UNIX};
        fmt::format("gobo-test-port-{}", port).copy(&name.sun_path[1], sizeof name.sun_path - 1);
        const int claim = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
        if (claim < 0) fail("cannot make a socket");
        if (bind(claim, reinterpret_cast<const sockaddr*>(&name), sizeof name) == 0 &&
            !error_from([&] { const LoopbackSocket probe(type, port); }))
            return std::to_string(port);
        close(claim);
    }
}

}  // namespace gobo::test
