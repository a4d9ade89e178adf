#pragma once

#include <RtMidi.h>

namespace gobo {

/// The one of RtMidi's back ends to use here, made ready. Throws if there can be none.
RtMidi::Api midi_api();

}  // namespace gobo
