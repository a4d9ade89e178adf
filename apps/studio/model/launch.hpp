#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "endpoints.hpp"
#include "framing.hpp"
#include "gobo/engine.hpp"
#include "udp_socket.hpp"

namespace gobo::studio {

/// What the command line asks for. Whatever it leaves out comes from the last state.
struct Launch {
    std::optional<std::string> input;
    std::optional<std::string> preset;
    std::vector<EffectRequest> effects;
    std::optional<Address> osc;
    std::optional<Size> size;
    bool mirror = false;
    Framing framing;
    std::map<std::string, Endpoint> second_inputs;
    int threads = 1;
    /// If not the user's own.
    std::optional<std::filesystem::path> state_file;
};

}  // namespace gobo::studio
