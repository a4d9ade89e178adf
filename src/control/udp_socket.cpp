#include "udp_socket.hpp"

#include <array>

#include "fail.hpp"
#include "sockets.hpp"

namespace gobo {

struct UdpSocket::State {
    sockets::Socket socket;
    std::array<std::uint8_t, 1 << 16> datagram;
};

UdpSocket::UdpSocket(const std::string& host, int port) : state_(std::make_unique<State>()) {
    sockets::start();
    const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
    addrinfo* found = nullptr;
    if (const int code = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found)) {
        fail("cannot listen on '{}': {}; give an address of this machine", host,
             sockets::lookup_error_text(code));
    }
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> addresses(found, freeaddrinfo);
    // Of a name's addresses, controllers send to the IPv4 one.
    const addrinfo* address = found;
    while (address->ai_family != AF_INET && address->ai_next != nullptr) address = address->ai_next;
    state_->socket = sockets::open_datagram(address->ai_family);
    if (!state_->socket || bind(state_->socket.get(), address->ai_addr, address->ai_addrlen) != 0) {
        const int code = sockets::last_error();
        fail("cannot listen on {}:{}: {}; {}", host, port, sockets::error_text(code),
             code == sockets::no_such_address ? "give an address of this machine" : "choose another port");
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

std::optional<std::span<std::uint8_t>> UdpSocket::receive(std::chrono::milliseconds timeout) {
    if (!sockets::wait_readable(state_->socket, static_cast<int>(timeout.count()))) return std::nullopt;
    const auto size = recv(state_->socket.get(), reinterpret_cast<char*>(state_->datagram.data()),
                           state_->datagram.size(), 0);
    if (size < 0) return std::nullopt;
    return std::span(state_->datagram).first(size);
}

std::int64_t UdpSocket::overflowed() const {
    return sockets::overflowed(state_->socket);
}

}  // namespace gobo
