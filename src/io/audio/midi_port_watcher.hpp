#pragma once

#include <RtMidi.h>

#include <functional>
#include <string>
#include <vector>

namespace gobo {

/// Gives the ports that have closed since it was last called, each as the end of its name.
using MidiPortWatcher = std::function<std::vector<std::string>()>;

/// A port that closes and opens again between two listings has the same name, but no connection, and RtMidi
/// does not say so. This asks the system.
MidiPortWatcher watch_midi_ports(RtMidi::Api api);

}  // namespace gobo
