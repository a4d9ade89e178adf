#pragma once

#include "osc_server.hpp"
#include "shader_watcher.hpp"
#include "worker.hpp"

namespace gobo {

/// The chain of a run, and what changes it as it goes: its preset's file, its shaders' files, OSC, MIDI and
/// keys.
class ChainControl {
public:
    /// Gives a chain to whatever renders it, with the seconds of its fade, and throws if that refuses.
    using Load = std::function<void(const ChainSpec&, double fade)>;

    /// The chain is the preset's effects, if there is one, and then `effects`. Throws if any is bad.
    ChainControl(const std::optional<std::string>& preset, const ChainSpec& effects);

    const ChainSpec& chain() const { return chain_; }

    /// Opens the port.
    void listen(const std::string& host, int port, const Warn& warn);
    std::optional<OscServer::Counts> osc_counts() {
        return osc_ ? std::optional(osc_->counts()) : std::nullopt;
    }

    /// From any thread: a MIDI message, and a digit or T from a window.
    void receive_midi(std::span<const std::uint8_t> bytes);
    void press(char key, Clock::time_point time);

    /// Applies all that has been saved or sent. Call it often, from one thread, once chain() has been loaded.
    /// `inform` is told of each file that is applied.
    void poll(const Load& load, const Warn& warn, const Warn& inform);

    /// Whether a change has come for which one that is slow to load should be given up. For within a Load.
    bool has_urgent_change();

    /// Writes the chain as it is now, and may be called from any thread. The preset's own file keeps its
    /// comments. If that holds edits that are not in the chain, it is left alone, and this throws once it has
    /// written another beside it.
    void save(const std::string& path, bool overwrite) const;

    /// Notified when poll() has something to do.
    Wakeup wakeup;
    const std::shared_ptr<Controllers> controllers = std::make_shared<Controllers>();
    /// Seconds, for a change of look.
    double fade = 0;

private:
    void apply_preset(const std::string& text, const ApplyEdits& apply);
    /// Look 0 is the run's own chain, and the others are the built-in presets.
    void switch_look(const std::string& name, const Load& load);
    void keep(ChainSpec chain);

    /// Held to change `chain_` and `preset_text_`, and to read them from other threads.
    mutable std::mutex mutex_;
    /// The preset's effects, and then those that stay when it is saved.
    ChainSpec chain_;
    /// The run's own chain, as it was left, while another look is on.
    std::optional<ChainSpec> own_chain_;
    /// The look that a key or a program change has asked for, or −1.
    std::atomic<int> wanted_look_ = -1;
    std::string preset_path_;
    /// The last save that was applied, and its effects.
    std::string preset_text_;
    ChainSpec preset_chain_;
    std::optional<FileWatcher<std::string>> preset_;
    ShaderWatcher shaders_;
    Clock::time_point next_watch_;
    std::optional<OscServer> osc_;
};

}  // namespace gobo
