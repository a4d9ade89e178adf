#pragma once

#include <mutex>
#include <set>
#include <thread>

#include "chain_edit.hpp"
#include "clock.hpp"
#include "controllers.hpp"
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

    /// Takes a built-in preset's name or a key's number. It may throw.
    using SwitchLook = std::function<void(const std::string&)>;

    /// `notify` is called, on the server's thread, when apply() has something to do. The tempo, and the
    /// addresses that are not Gobo's, go to `controllers` at once.
    OscServer(const std::string& host, int port, Controllers& controllers, Warn warn,
              std::function<void()> notify);

    int port() const { return socket_.port(); }
    Counts counts();

    /// Whether a message is waiting that would switch an effect on or off, or the look.
    bool has_switch();

    /// Turns the messages that have come into edits of this chain. A bundle's are applied together.
    /// `chain` gives it as it is by then.
    void apply(const std::function<const ChainSpec&()>& chain, const ApplyEdits& apply_edits,
               const SwitchLook& switch_look);

private:
    /// Says whether that was all that it asked for.
    bool set_controllers(const OscMessage& message);
    /// Says whether a modulator of the chain follows it.
    bool is_followed(const OscMessage& message, const ChainSpec& chain);
    void edit_chain(std::vector<OscMessage> messages, const ChainSpec& chain, const ApplyEdits& apply_edits);
    void listen(const std::stop_token& stop);
    void keep(std::vector<OscMessage> messages);
    void drop(const std::string& cause);

    UdpSocket socket_;
    Controllers& controllers_;
    Warn warn_;
    std::function<void()> notify_;

    std::mutex mutex_;
    std::vector<OscMessage> pending_;
    Counts counts_;
    std::set<std::string> said_;

    std::jthread thread_;
};

}  // namespace gobo
