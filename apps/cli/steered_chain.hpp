#pragma once

#include "commands.hpp"
#include "osc_server.hpp"
#include "output_file.hpp"
#include "preset_watcher.hpp"
#include "shader_watcher.hpp"
#include "sink.hpp"

namespace gobo::cli {

/// The chain that a command asks for, with what may change it as it runs: its preset, its shaders and OSC.
class SteeredChain {
public:
    /// Checks all, and starts nothing.
    SteeredChain(const RunCommand& command, std::span<const std::unique_ptr<Sink>> sinks, Host& host);

    Chain& chain() { return *chain_; }

    /// Begins to listen for changes. The result is for RunOptions::steer.
    std::function<bool(Chain&)> listen(Console& console);

    std::optional<OscServer::Counts> osc_counts();

    /// Writes --save-preset, if it was given.
    void save();

private:
    const RunCommand& command_;
    Host& host_;
    /// What the preset's file held, if it has one.
    std::optional<std::string> preset_text_;
    std::optional<Chain> chain_;
    std::optional<PresetWatcher> watcher_;
    std::optional<ShaderWatcher> shaders_;
    std::optional<OscServer> osc_;
};

}  // namespace gobo::cli
