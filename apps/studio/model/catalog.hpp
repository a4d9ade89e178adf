#pragma once

#include <string>
#include <vector>

#include "chain_spec.hpp"

namespace gobo::studio {

struct CatalogEntry {
    /// As -e takes it.
    std::string name;
    std::string label;
    /// Null for a shader that cannot be read.
    std::shared_ptr<const EffectType> type;
    /// What it does, or why it cannot be read.
    std::string about;
};

/// The effects that can be added: the built-in ones, and then users' shaders.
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

private:
    std::vector<CatalogEntry> entries_;
};

/// The entry as it is drawn for its thumbnail.
ChainSpec thumbnail_chain(const CatalogEntry& entry);

}  // namespace gobo::studio
