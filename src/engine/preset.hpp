#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "chain_spec.hpp"

namespace gobo {

/// The newest version of the format, and the one that is written. Every older one must still be read: see
/// migration.hpp.
inline constexpr int preset_version = 2;
inline constexpr unsigned max_preset_mebibytes = 1;

/// Checks every name and value, and opens nothing but shaders. `path` is where the text comes from. Throws an
/// Error that begins with the path and the line. The files that the result names are relative to the working
/// folder.
ChainSpec parse_preset(std::string_view text, const std::filesystem::path& path);

/// The text of a preset that is to be kept at `path`. It holds only the parameters that were set.
std::string format_preset(const ChainSpec& chain, const std::filesystem::path& path);

/// `text`, the preset at `path`, with its comments and layout, but with the values of `chain` and any effects
/// that follow its own, in the newest version. Nothing if it is broken, or has other effects.
std::optional<std::string> update_preset(const std::string& text, const ChainSpec& chain,
                                         const std::filesystem::path& path);

struct BuiltinPreset {
    std::string name;
    std::string_view text;

    /// Its first line, which is a comment.
    std::string_view description() const { return text.substr(2, text.find('\n') - 2); }
};

std::span<const BuiltinPreset> builtin_presets();

/// The built-in preset of this name, or null if the name is a file's. Throws if it is neither.
const BuiltinPreset* find_builtin_preset(const std::string& name);

/// A built-in preset by its name, or by its number from 1, whatever files there are. Throws a UsageError.
ChainSpec load_builtin_preset(const std::string& name);

std::string read_preset_file(const std::string& path);

/// A built-in name, or a file.
ChainSpec load_preset(const std::string& name);

}  // namespace gobo
