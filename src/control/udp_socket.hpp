#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace gobo {

struct Address {
    std::string host;
    int port = 0;
};

/// Receives datagrams on one address alone, which liblo's own server cannot do.
class UdpSocket {
public:
    /// Throws if the address is unknown or taken. Port 0 is any that is free.
    UdpSocket(const std::string& host, int port);
    ~UdpSocket();

    int port() const;

    /// The next datagram, which is valid until the next call, or nothing if none comes in time.
    std::optional<std::span<std::uint8_t>> receive(std::chrono::milliseconds timeout);

    /// How many the system has thrown away for want of room, where it says.
    std::int64_t overflowed() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace gobo
