#include <unistd.h>

#include <algorithm>

#include "fail.hpp"
#include "host_library.hpp"
#include "midi_api.hpp"

namespace gobo {

// Not both: PipeWire offers ALSA's ports through JACK too, so each message would come twice.
RtMidi::Api midi_api() {
    if (access("/dev/snd/seq", R_OK | W_OK) == 0 && load_host_library("libasound.so.2", "snd_seq_open"))
        return RtMidi::LINUX_ALSA;
    std::vector<RtMidi::Api> built;
    RtMidi::getCompiledApi(built);
    if (std::ranges::count(built, RtMidi::UNIX_JACK) == 0)
        fail("MIDI needs libasound and /dev/snd/seq; run: sudo modprobe snd-seq");
    // JACK's library prints several lines for each try while no server runs.
    for (const char* name : {"jack_set_error_function", "jack_set_info_function"}) {
        if (auto* set = reinterpret_cast<void (*)(void (*)(const char*))>(dlsym(RTLD_DEFAULT, name)))
            set([](const char*) {});
    }
    return RtMidi::UNIX_JACK;
}

}  // namespace gobo
