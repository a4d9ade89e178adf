#pragma once

#include "osc_server.hpp"
#include "shader_watcher.hpp"
#include "worker.hpp"

namespace gobo {

/// The chain of a run, and what changes it as it goes: its preset's file, its shaders' files and OSC.
class ChainControl {
public:
    /// Gives a chain to whatever renders it, and throws if that refuses.
    using Load = std::function<void(const ChainSpec&)>;

    /// The chain is the preset's effects, if there is one, and then `effects`. Throws if any is bad.
    ChainControl(const std::optional<std::string>& preset, const ChainSpec& effects);

    const ChainSpec& chain() const { return chain_; }

    /// Opens the port.
    void listen(const std::string& host, int port, const Warn& warn);
    std::optional<OscServer::Counts> osc_counts() {
        return osc_ ? std::optional(osc_->counts()) : std::nullopt;
    }

    /// Applies all that has been saved or sent. Call it often, from one thread, once chain() has been loaded.
    /// `inform` is told of each file that is applied.
    void poll(const Load& load, const Warn& warn, const Warn& inform);

    /// Notified when an OSC message has come.
    Wakeup wakeup;

private:
    ChainSpec chain_;
    /// So many effects follow the preset's, and stay when it is saved.
    std::ptrdiff_t tail_;
    std::string preset_path_;
    std::optional<FileWatcher<std::string>> preset_;
    ShaderWatcher shaders_;
    Clock::time_point next_watch_;
    std::optional<OscServer> osc_;
};

}  // namespace gobo
