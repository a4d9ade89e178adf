#include "osc_server.hpp"

#include <algorithm>
#include <utility>

#include "fail.hpp"
#include "osc_commands.hpp"

namespace gobo {
namespace {

using namespace std::chrono_literals;

/// Reading stops for the rest of a round after this many bytes, which is some 6,000 short messages a
/// second. The system then drops a flood at no cost to this process.
constexpr std::size_t bytes_a_round = 4096;
constexpr std::size_t least_packet = 32;
constexpr auto round_time = 20ms;

constexpr std::size_t most_pending = 256;
constexpr std::size_t longest_address = 256;
constexpr std::size_t most_warnings = 10;

bool is_zero(const OscMessage& message) {
    using Arguments = std::vector<OscMessage::Argument>;
    return message.arguments == Arguments{0.0} || message.arguments == Arguments{std::int64_t{0}};
}

}  // namespace

OscServer::OscServer(const std::string& host, int port, Controllers& controllers, Warn warn,
                     std::function<void()> notify)
    : socket_(host, port),
      controllers_(controllers),
      warn_(std::move(warn)),
      notify_(std::move(notify)),
      thread_([this](const std::stop_token& stop) { listen(stop); }) {}

OscServer::Counts OscServer::counts() {
    const std::scoped_lock lock(mutex_);
    return {counts_.received, counts_.dropped + socket_.overflowed()};
}

bool OscServer::has_switch() {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(pending_, [](const OscMessage& message) {
        return message.address.ends_with("/enabled") || message.address == "/gobo/preset";
    });
}

void OscServer::listen(const std::stop_token& stop) {
    Clock::time_point round_began = Clock::now();
    std::size_t bytes = 0;
    while (!stop.stop_requested()) {
        const auto packet = socket_.receive(2 * poll_interval);
        if (!packet) continue;
        auto messages = parse_osc(*packet);
        if (messages && std::ranges::all_of(*messages, [](const OscMessage& message) {
                return message.address.size() <= longest_address;
            })) {
            keep(std::move(*messages));
            notify_();
        } else {
            drop("a malformed packet was dropped");
        }
        bytes += std::max(packet->size(), least_packet);
        if (bytes < bytes_a_round) continue;
        std::this_thread::sleep_until(round_began + round_time * (std::exchange(bytes, 0) / bytes_a_round));
        round_began = Clock::now();
    }
}

bool OscServer::set_controllers(const OscMessage& message) try {
    if (message.address == "/gobo/tap") {
        if (!is_zero(message)) controllers_.tap();
        return true;
    }
    if (message.address == "/gobo/bpm") {
        controllers_.set_bpm(std::clamp(osc_number(message), Tempo::spec().min, Tempo::spec().max));
        return true;
    }
    // So that a look that comes later finds the fader where it is.
    if (!message.address.starts_with("/gobo/"))
        error_from([&] { controllers_.receive_osc(message.address, osc_number(message)); });
    return false;
} catch (const Error& error) {
    drop(message.address + ": " + error.what());
    return true;
}

bool OscServer::is_followed(const OscMessage& message, const ChainSpec& chain) {
    bool followed = false;
    has_modulator(chain, [&](const Modulator& modulator) {
        if (modulator.address.empty() || !osc_matches(message.address, modulator.address)) return false;
        // An exact address has been set already, and may have moved on since.
        if (const double value = osc_number(message); modulator.address != message.address)
            controllers_.receive_osc(modulator.address, value);
        followed = true;
        return false;
    });
    return followed;
}

void OscServer::keep(std::vector<OscMessage> messages) {
    const std::int64_t received = std::ssize(messages);
    std::erase_if(messages, std::bind_front(&OscServer::set_controllers, this));
    const std::scoped_lock lock(mutex_);
    counts_.received += received;
    for (OscMessage& message : messages) {
        // A button's release does not replace its press, which may fire an event.
        std::erase_if(pending_, [&](const OscMessage& old) {
            return old.address == message.address && (is_zero(old) || !is_zero(message));
        });
        if (pending_.size() < most_pending) {
            pending_.push_back(std::move(message));
        } else {
            ++counts_.dropped;
        }
    }
}

void OscServer::drop(const std::string& cause) {
    std::unique_lock lock(mutex_);
    ++counts_.dropped;
    if (said_.size() == most_warnings || !said_.insert(cause).second) return;
    const bool last = said_.size() == most_warnings;
    lock.unlock();
    warn_("OSC: " + cause + (last ? "; further faults are only counted" : ""));
}

void OscServer::apply(const std::function<const ChainSpec&()>& chain, const ApplyEdits& apply_edits,
                      const SwitchLook& switch_look) {
    std::unique_lock lock(mutex_);
    const std::vector<OscMessage> messages = std::exchange(pending_, {});
    lock.unlock();
    // What comes after a change of look is meant for the new one.
    std::vector<OscMessage> edits;
    for (const OscMessage& message : messages) {
        const std::exception_ptr error = error_from([&] {
            if (osc_matches(message.address, "/gobo/preset")) {
                edit_chain(std::exchange(edits, {}), ChainSpec(chain()), apply_edits);
                switch_look(osc_word(message));
            } else if (!is_followed(message, chain())) {
                edits.push_back(message);
            }
        });
        if (error) drop(message.address + ": " + message_of(error));
    }
    if (!edits.empty()) edit_chain(std::move(edits), ChainSpec(chain()), apply_edits);
}

void OscServer::edit_chain(std::vector<OscMessage> messages, const ChainSpec& chain,
                           const ApplyEdits& apply_edits) {
    const auto fails = [&](const OscMessage& message, const ApplyEdits& use) {
        const std::exception_ptr error = error_from([&] { use(osc_edits(message, chain)); });
        if (error) drop(message.address + ": " + message_of(error));
        return error != nullptr;
    };
    std::vector<ChainEdit> all;
    const auto gather = [&](std::span<const ChainEdit> edits) {
        all.insert(all.end(), edits.begin(), edits.end());
    };
    std::erase_if(messages, [&](const OscMessage& message) { return fails(message, gather); });
    if (all.empty() || !error_from([&] { apply_edits(all); })) return;
    // One value that an effect cannot use must not take the others with it.
    for (const OscMessage& message : messages) fails(message, apply_edits);
}

}  // namespace gobo
