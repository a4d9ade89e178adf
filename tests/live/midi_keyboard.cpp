// midi_keyboard NAME: a MIDI port that plays each line of standard input, such as "b0 15 7f".

#include <RtMidi.h>

#include <filesystem>
#include <iostream>
#include <sstream>

int main(int argc, char** argv) try {
    RtMidiOut out(std::filesystem::exists("/dev/snd/seq") ? RtMidi::LINUX_ALSA : RtMidi::UNIX_JACK,
                  argc > 1 ? argv[1] : "keyboard");
    out.openVirtualPort("out");
    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream words(line);
        std::vector<unsigned char> message;
        for (unsigned byte = 0; words >> std::hex >> byte;)
            message.push_back(static_cast<unsigned char>(byte));
        out.sendMessage(&message);
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
