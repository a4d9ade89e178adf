#pragma once

#include <mutex>
#include <span>
#include <thread>

#include "stream.hpp"

namespace gobo {

/// Opens none of them. Throws if this system has no MIDI.
std::vector<std::string> list_midi_ports();

/// Listens to every MIDI port whose name holds `wanted`, in any letter case, as ports come and go.
class MidiInput {
public:
    /// Is given each whole message, on threads of the system's.
    using Receive = std::function<void(std::span<const std::uint8_t>)>;

    /// `inform` is told of each port that comes or goes, and `warn` if there is none to begin with.
    MidiInput(std::string wanted, Receive receive, Warn warn, Warn inform);
    ~MidiInput();

    /// Those that are open.
    std::vector<std::string> ports() const;

private:
    void run();

    std::string wanted_;
    Receive receive_;
    Warn warn_;
    Warn inform_;
    mutable std::mutex mutex_;
    std::vector<std::string> ports_;
    StopFlag stop_ = false;
    std::thread thread_;
};

}  // namespace gobo
