#pragma once

#include <obs.h>

#include <filesystem>
#include <string>

#include "handles.hpp"

// What OBS stores for a filter, and the chain that it stands for. docs/obs.md lists the keys.

namespace gobo::plugin {

using Data = Owner<obs_data_t, obs_data_release>;
using DataArray = Owner<obs_data_array_t, obs_data_array_release>;

namespace key {
inline constexpr const char* look = "look";
inline constexpr const char* file = "file";
inline constexpr const char* apply_to = "apply_to";
inline constexpr const char* mix = "mix";
inline constexpr const char* audio_source = "audio_source";
inline constexpr const char* bpm = "bpm";
}  // namespace key

/// The look that stands for the file.
inline constexpr const char* from_file = "file";
inline constexpr int hotkey_count = 4;

/// OBS's labels take text that has a tag in it for HTML, and a shader's words are a stranger's.
std::string as_label(std::string text);

void set_defaults(obs_data_t* settings);

/// Another thread may read it while OBS changes the original.
Data copy_of(obs_data_t* settings);

/// The name or path of the chosen look.
std::string look_name(obs_data_t* settings);

/// Each look keeps its own values: "ascii/0/cell".
std::string parameter_key(obs_data_t* settings, std::size_t effect, const char* parameter);
/// That of the look's list of NAME=VALUE.
std::string assignments_key(obs_data_t* settings);
/// That of the look which a hotkey chooses, counted from 1.
std::string hotkey_key(int number);

/// The look with all that the user has set. Throws if that cannot be met.
Chain adjusted_chain(obs_data_t* settings);

}  // namespace gobo::plugin
