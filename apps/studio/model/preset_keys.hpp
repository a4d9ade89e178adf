#pragma once

#include <array>

#include "chain_spec.hpp"

namespace gobo::studio {

/// What one number key brings up.
struct PresetKey {
    /// Empty if the key is free.
    std::string label;
    /// A built-in preset or a file, which is read anew at each press; if empty, the chain is `effects`.
    std::string preset;
    /// In its JSON form.
    std::string effects = "[]";

    /// Throws if it cannot be read.
    ChainSpec load() const;

    bool operator==(const PresetKey&) const = default;
};

using PresetKeys = std::array<PresetKey, 9>;

/// The built-in presets, on the first keys.
PresetKeys default_keys();

PresetKey key_for(const ChainSpec& chain);

/// Gives a preset a key: the one that it has, else the first free one, else the last that holds a built-in
/// preset. Nothing if every key holds something of the user's.
std::optional<std::size_t> give_key(PresetKeys& keys, const std::string& preset);

}  // namespace gobo::studio
