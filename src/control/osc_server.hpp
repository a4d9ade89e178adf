#pragma once

#include <mutex>
#include <set>
#include <thread>

#include "chain_edit.hpp"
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

    /// `notify` is called, on the server's thread, when apply() has something to do.
    OscServer(const std::string& host, int port, Warn warn, std::function<void()> notify);

    int port() const { return socket_.port(); }
    Counts counts();

    /// Whether a message is waiting that would switch an effect on or off.
    bool has_switch();

    /// Turns the messages that have come into edits of this chain. A bundle's are applied together.
    void apply(const ChainSpec& chain, const ApplyEdits& apply_edits);

private:
    void listen(const std::stop_token& stop);
    void keep(std::vector<OscMessage> messages);
    void drop(const std::string& cause);

    UdpSocket socket_;
    Warn warn_;
    std::function<void()> notify_;

    std::mutex mutex_;
    std::vector<OscMessage> pending_;
    Counts counts_;
    std::set<std::string> said_;

    std::jthread thread_;
};

}  // namespace gobo
