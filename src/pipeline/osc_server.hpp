#pragma once

#include <mutex>
#include <set>
#include <thread>

#include "chain.hpp"
#include "clock.hpp"
#include "osc_packet.hpp"
#include "udp_socket.hpp"

namespace gobo {

/// Listens for OSC on a thread of its own, and keeps the newest value for each address.
class OscServer {
public:
    struct Counts {
        /// Well-formed messages.
        std::int64_t received = 0;
        /// Malformed packets, messages that were refused, and all that came too fast to be read.
        std::int64_t dropped = 0;
    };

    OscServer(const std::string& host, int port, Warn warn);

    int port() const { return socket_.port(); }
    Counts counts();

    /// On the render thread, between frames. The messages of a bundle are applied together. Says whether
    /// the chain has changed.
    bool apply(Chain& chain);

private:
    void listen(const std::stop_token& stop);
    void keep(std::vector<OscMessage> messages);
    void drop(const std::string& cause);

    UdpSocket socket_;
    Warn warn_;
    Clock::time_point rest_until_;

    std::mutex mutex_;
    std::vector<OscMessage> pending_;
    Counts counts_;
    std::set<std::string> said_;

    std::jthread thread_;
};

}  // namespace gobo
