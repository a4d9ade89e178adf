#pragma once

#include "audio_input.hpp"
#include "endpoints.hpp"
#include "source.hpp"

namespace gobo {

/// Opens what parse_audio() has given, and throws if it cannot. A device that goes later gives silence until
/// it is back.
std::unique_ptr<AudioInput> open_audio(const Endpoint& audio, bool loop, const Warn& warn);

/// How much of a sound file a run gets that begins at `start`. Throws if that is past its end.
Ticks length_from(const Endpoint& audio, Ticks start);

}  // namespace gobo
