#pragma once

#include <filesystem>
#include <optional>

#include "frame.hpp"
#include "gobo/engine.hpp"

namespace gobo::studio {

/// What the command line asks for. Whatever it leaves out comes from the last state.
struct Launch {
    std::optional<std::string> input;
    std::optional<std::string> preset;
    std::vector<EffectRequest> effects;
    /// The host and port on which to take OSC.
    std::optional<std::pair<std::string, int>> osc;
    std::optional<Size> size;
    bool mirror = false;
    int threads = 1;
    /// If not the user's own.
    std::optional<std::filesystem::path> state_file;
};

}  // namespace gobo::studio
