#pragma once

#include <string>
#include <vector>

#include "chain_spec.hpp"

namespace gobo::studio {

struct CatalogEntry {
    /// As -e takes it, or --preset.
    std::string name;
    std::string label;
    /// Null for a preset, and for a shader that cannot be read.
    std::shared_ptr<const EffectType> type;
    /// What it does, or why it cannot be read.
    std::string about;
    /// A preset's effects.
    ChainSpec preset;

    bool is_usable() const { return type || !preset.empty(); }
    std::string group() const { return type ? type->group : preset.empty() ? "Shaders" : "Presets"; }
};

struct CatalogGroup {
    std::string name;
    std::vector<const CatalogEntry*> entries;
};

/// The looks to choose from: the built-in effects and presets, and then users' shaders.
class Catalog {
public:
    Catalog();

    /// Reads every shader in the shader folders, which may take a while.
    static std::vector<CatalogEntry> read_installed();

    /// An entry of the same name is replaced, if its text has changed.
    void add(CatalogEntry entry);
    /// For a shader from anywhere else.
    void add(const EffectSpec& effect);

    /// Those that have every word of the query, in any letter case. A match in the name comes first.
    std::vector<const CatalogEntry*> search(const std::string& query) const;

    /// Every entry, under its heading. Those that Gobo has come first, and then the shaders' own, by name.
    std::vector<CatalogGroup> groups() const;

private:
    std::vector<CatalogEntry> entries_;
};

/// The entry alone, with values that show what it does. A shader is read again, as it may have been edited.
ChainSpec trial_chain(const CatalogEntry& entry);

/// The same, with sizes that suit a thumbnail.
ChainSpec thumbnail_chain(const CatalogEntry& entry);

}  // namespace gobo::studio
