#pragma once

#include <span>

#include "audio_input.hpp"

// Sound is captured through the system's own interface: PulseAudio's, which PipeWire serves too, or WASAPI.
// The portable libraries let the server move a stream to another device when its own is unplugged, and so
// would record what nobody has asked for.

namespace gobo {

struct Microphone {
    std::string name;
    /// It stays the same when the device is plugged in again.
    std::string id;
    bool is_default = false;

    bool operator==(const Microphone&) const = default;
};

/// Opens none of them. Throws if the sound server cannot be reached.
std::vector<Microphone> list_microphones();

/// Captures the microphone of this id or, with none, what the default output plays. `take` is given each
/// block, as CapturedAudio wants it, and an empty one once the device is open. Returns when `stop` is set or
/// the default output has changed, and throws if the device cannot be opened or goes.
void capture_audio(const std::optional<std::string>& microphone, const StopFlag& stop,
                   const std::function<void(std::span<const float>)>& take);

}  // namespace gobo
