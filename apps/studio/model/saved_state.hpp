#pragma once

#include "command_line.hpp"
#include "midi_bindings.hpp"
#include "preset_keys.hpp"

namespace gobo::studio {

/// The newest version of the format, and the one that is written. Every older one must still be read.
/// In version 1 every value is text, and chains mean what migration.hpp says.
inline constexpr int state_version = 2;

/// What only the window cares about.
struct WindowState {
    /// In units of the interface, which the screen's scale multiplies.
    Size size{1440, 860};
    /// On top of the screen's own scale.
    double zoom = 1;
    bool split = false;

    bool operator==(const WindowState&) const = default;
};

/// What comes back at the next start.
struct SavedState {
    SourceChoice source;
    /// Chains are kept in their JSON form, since one whose shader is away today cannot be made.
    std::string effects = R"([{"name":"ascii","enabled":true,"params":{}}])";
    /// Chains that were remembered and have been displaced, oldest first. Undo goes back to them.
    std::vector<std::string> earlier;
    PresetKeys keys = default_keys();
    /// The file that was last opened or saved, if any.
    std::string preset;
    /// Empty for the default.
    std::string folder;
    /// The explorer's; empty for the default.
    std::vector<std::string> kernels;
    std::string explorer_params = R"({"scale":2})";
    WindowState window;
    bool vcam_for_obs = false;
    std::vector<MidiBinding> bindings;
    double bpm = ControlValues::default_bpm;
    double fade = 0;
};

/// For a state that a later Gobo has written.
class NewerState : public Error {
public:
    using Error::Error;
};

/// Throws an Error that says what is wrong.
SavedState parse_state(std::string_view text);
std::string format_state(const SavedState& state);

/// For two studios with one file: `theirs`, with whatever `ours` has changed since `base`. A chain of theirs
/// that this displaces is kept among the earlier ones.
SavedState merge_states(const SavedState& base, const SavedState& ours, SavedState theirs);

}  // namespace gobo::studio
