#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "endpoints.hpp"
#include "framing.hpp"
#include "gobo/engine.hpp"
#include "udp_socket.hpp"

namespace gobo::studio {

/// The sound, tempo and controllers, as gobo run and the studio both take them.
struct Performance {
    std::optional<Endpoint> audio;
    /// Part of a port's name; empty for every port.
    std::optional<std::string> midi;
    std::optional<double> bpm;
    std::optional<double> fade;
};

/// What the command line asks for. Whatever it leaves out comes from the last state.
struct Launch {
    std::optional<std::string> input;
    std::optional<std::string> preset;
    std::vector<EffectRequest> effects;
    std::optional<Address> osc;
    Performance performance;
    std::optional<Size> size;
    bool mirror = false;
    Framing framing;
    std::map<std::string, Endpoint> second_inputs;
    int threads = 1;
    /// If not the user's own.
    std::optional<std::filesystem::path> state_file;
};

}  // namespace gobo::studio
