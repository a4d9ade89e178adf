#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gobo/engine.hpp"
#include "plan.hpp"
#include "registry.hpp"

namespace gobo {

/// The newest version of the format, and the one that is written. Every older one must still be read.
inline constexpr int preset_version = 1;
inline constexpr unsigned max_preset_mebibytes = 1;

struct Preset {
    /// The files that they name are relative to the working folder.
    std::vector<EffectRequest> effects;
    /// Where each effect stands, for messages: "look.toml:3".
    std::vector<std::string> origins;
};

/// Checks every name and value, and opens nothing but shaders. `path` is where the text comes from. Throws an
/// Error that begins with the path and the line.
Preset parse_preset(std::string_view text, const std::filesystem::path& path,
                    Registry registry = builtin_effects());

/// The text of a preset that is to be kept at `path`. It holds only the parameters that were set.
std::string format_preset(std::span<const Stage> stages, const std::filesystem::path& path);

struct BuiltinPreset {
    std::string name;
    std::string_view text;

    /// Its first line, which is a comment.
    std::string_view description() const { return text.substr(2, text.find('\n') - 2); }
};

std::span<const BuiltinPreset> builtin_presets();

/// The built-in preset of this name, or null if the name is a file's. Throws if it is neither.
const BuiltinPreset* find_builtin_preset(const std::string& name);

std::string read_preset_file(const std::string& path);

}  // namespace gobo
