#include "midi_api.hpp"

namespace gobo {

RtMidi::Api midi_api() {
    return RtMidi::WINDOWS_MM;
}

}  // namespace gobo
