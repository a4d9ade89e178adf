#pragma once

#include "audio_choice.hpp"
#include "audio_devices.hpp"
#include "catalog.hpp"
#include "chain_editor.hpp"
#include "devices.hpp"
#include "explorer.hpp"
#include "launch.hpp"
#include "midi_input.hpp"
#include "osc_server.hpp"
#include "output_controls.hpp"
#include "player.hpp"
#include "shader_watcher.hpp"
#include "state_file.hpp"

namespace gobo::studio {

/// The studio's state and actions, with no drawing. It belongs to one thread, which no call makes wait: all
/// that takes time is done elsewhere, and arrives through update().
///
/// An action that throws has changed nothing. One that fails later leaves a notice.
class Studio {
public:
    /// `wake` is called, from any thread, when update() has something to do. Throws if `launch` is bad.
    Studio(const Launch& launch, std::function<void()> wake);
    ~Studio();

    /// Call after each wake, and a few times a second. Says whether anything has changed.
    bool update();

    const SessionStatus& status() const { return status_; }

    /// Does the obvious thing with a video, picture, sound, preset, shader, palette, mesh or font.
    void open(const std::string& path);

    // Sources

    const std::vector<SourceDevice>& devices() const { return devices_; }
    /// Looks again for devices and shaders.
    void rescan();
    /// Keeps the size and the mirror.
    void open_source(const std::string& name);
    /// A camera, screen or stream that was in use last time, until another source is chosen. It is not opened
    /// unasked.
    const std::optional<SourceChoice>& remembered_source() const { return remembered_; }
    void open_remembered_source();

    void point(Pointer pointer) { session_.point(pointer); }
    /// Puts the effects back as they would be if it had never been over the picture.
    void forget_pointer();

    // Sound and controllers

    const std::vector<Microphone>& microphones() const { return microphones_; }
    /// As --midi takes it; nothing switches MIDI off.
    void set_midi(std::optional<std::string> name);
    const std::optional<std::string>& midi_name() const { return midi_name_; }
    std::vector<std::string> midi_ports() const {
        return midi_ ? midi_->ports() : std::vector<std::string>();
    }
    /// From any thread.
    void receive_midi(std::span<const std::uint8_t> bytes);

    // Effects

    /// Puts it in the place of all but the pinned layers, as its thumbnail shows it. Undo brings the chain
    /// back.
    void try_look(const CatalogEntry& entry);
    void add_effect(const CatalogEntry& entry);
    /// Sets these on the last effect of this name, which is added if there is none.
    void apply_to(const std::string& effect, const std::vector<std::pair<std::string, Value>>& params);

    /// Takes the current picture for the thumbnails and the explorer.
    void take_sample();
    const PreviewCache::Preview& thumbnail(const CatalogEntry& entry, Size room);
    const PreviewCache::Preview& explorer_preview(std::size_t index, Size room);

    // Presets

    void open_preset(const std::string& name);
    void save_preset(const std::string& path);
    /// The file that was last opened or saved, or "".
    const std::string& preset_path() const { return preset_path_; }
    const PresetKeys& keys() const { return keys_; }
    /// The key whose chain is running, unchanged.
    std::optional<std::size_t> active_key() const;
    /// A key that is free, or that there is not, does nothing.
    void recall(std::size_t key);
    void store(std::size_t key);
    void clear_key(std::size_t key);

    /// The gobo run line for what is on screen.
    std::string command() const;

    // Outputs

    /// Waits for changes that are on their way.
    void snapshot() { ++snapshots_wanted_; }
    bool can_export() const;
    /// Whether the path is a numbered sequence of which files exist, which no file dialog can tell.
    static bool is_sequence_taken(const std::string& path);
    /// A file of that very name is replaced, but those of a sequence only if that is said.
    void start_export(const std::string& path, bool replace_sequence = false);

private:
    void begin_chain(const SavedState& saved, const std::optional<ChainSpec>& asked);
    void begin_source(const Launch& launch, SourceChoice source);
    void submit(const ChainSpec& spec, std::int64_t revision, ChainEditor::Gesture gesture);
    void switch_look(ChainSpec look);
    /// By a built-in preset's name, or a key's number from 1.
    void switch_look(const std::string& name);
    void begin_performance(const Performance& asked, const SavedState& saved);
    std::vector<std::string> performance_words(bool is_live) const;
    void watch_shaders();
    void adopt_preset(const std::string& name);
    SavedState state() const;

    // In this order, the threads of each have ended before what they call is gone.
    TaskQueue tasks_;

public:
    Notices notices;
    WindowState window;
    const std::shared_ptr<Controllers> controllers = std::make_shared<Controllers>();
    MidiBindings bindings;
    /// Seconds, for a change of look.
    double fade = 0;

private:
    HostMaker make_host_;
    StateFile state_file_;
    std::map<std::string, Endpoint> second_inputs_;
    std::unique_ptr<Host> input_host_;
    LiveSession session_;

public:
    Player player;
    AudioChoice audio{session_, tasks_, notices};
    ChainEditor chain;
    OutputControls outputs;
    Catalog catalog;
    Explorer explorer;

private:
    SessionStatus status_;
    Clock::time_point next_round_;
    bool rebuild_ = false;
    bool is_switching_look_ = false;
    int snapshots_wanted_ = 0;

    std::optional<SourceChoice> remembered_;
    /// The last state's chain stays the remembered one while a stand-in runs: one from the command line, or
    /// the default if it cannot run today. Once the user makes another, it joins the earlier ones.
    std::optional<std::string> last_chain_;
    std::vector<ChainSpec> stand_ins_;
    bool is_restoring_ = false;
    std::vector<std::string> earlier_;

    PresetKeys keys_;
    std::string preset_path_;
    std::optional<std::pair<std::size_t, ChainSpec>> recalled_;

    Frame sample_;
    std::int64_t sample_number_ = 0;
    std::int64_t sampled_scene_ = 0;
    PreviewCache thumbnails_;
    ShaderWatcher shader_watcher_;
    std::future<void> watching_;
    Worker watcher_thread_;
    std::optional<OscServer> osc_;
    std::optional<Address> osc_address_;
    std::optional<std::string> midi_name_;
    std::unique_ptr<MidiInput> midi_;
    std::vector<Microphone> microphones_;
    std::vector<SourceDevice> devices_;
    std::future<void> scan_;
};

}  // namespace gobo::studio
