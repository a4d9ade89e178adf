#include "midi_port_watcher.hpp"

namespace gobo {

// A program cannot make a port here, and a USB device is away for long enough to be missed in a listing.
MidiPortWatcher watch_midi_ports(RtMidi::Api /*api*/) {
    return [] { return std::vector<std::string>(); };
}

}  // namespace gobo
