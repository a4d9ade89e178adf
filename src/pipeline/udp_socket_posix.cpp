#include <linux/sock_diag.h>
#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>

#include "descriptor.hpp"
#include "fail.hpp"
#include "udp_socket.hpp"

namespace gobo {

struct UdpSocket::State {
    Descriptor socket;
    std::array<std::uint8_t, 1 << 16> datagram;
};

UdpSocket::UdpSocket(const std::string& host, int port) : state_(std::make_unique<State>()) {
    const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
    addrinfo* found = nullptr;
    if (const int code = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found)) {
        fail("cannot listen on '{}': {}; give an address of this machine", host, gai_strerror(code));
    }
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> addresses(found, freeaddrinfo);
    // Of a name's addresses, controllers send to the IPv4 one.
    const addrinfo* address = found;
    while (address->ai_family != AF_INET && address->ai_next != nullptr) address = address->ai_next;
    state_->socket = Descriptor(socket(address->ai_family, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (!state_->socket || bind(state_->socket.get(), address->ai_addr, address->ai_addrlen) != 0) {
        const int code = errno;
        fail("cannot listen on {}:{}: {}; {}", host, port, errno_text(code),
             code == EADDRNOTAVAIL ? "give an address of this machine" : "choose another port");
    }
}

UdpSocket::~UdpSocket() = default;

int UdpSocket::port() const {
    // The port lies at the same place in both families' addresses.
    sockaddr_in6 address{};
    socklen_t size = sizeof address;
    getsockname(state_->socket.get(), reinterpret_cast<sockaddr*>(&address), &size);
    return ntohs(address.sin6_port);
}

std::optional<std::span<std::uint8_t>> UdpSocket::receive(std::chrono::milliseconds patience) {
    pollfd wanted{.fd = state_->socket.get(), .events = POLLIN};
    if (poll(&wanted, 1, static_cast<int>(patience.count())) <= 0) return std::nullopt;
    const ssize_t size = recv(wanted.fd, state_->datagram.data(), state_->datagram.size(), 0);
    if (size < 0) return std::nullopt;
    return std::span(state_->datagram).first(size);
}

std::int64_t UdpSocket::overflowed() const {
    std::array<std::uint32_t, SK_MEMINFO_VARS> figures{};
    socklen_t size = sizeof figures;
    getsockopt(state_->socket.get(), SOL_SOCKET, SO_MEMINFO, figures.data(), &size);
    return figures[SK_MEMINFO_DROPS];
}

}  // namespace gobo
