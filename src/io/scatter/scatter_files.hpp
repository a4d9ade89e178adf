#pragma once

#include <filesystem>

#include "layout.hpp"

namespace gobo {

/// The files of one scatter, which appear together or not at all.
class ScatterFiles {
public:
    /// Throws a UsageError for a name whose extension is not that of a format.
    ScatterFiles(std::vector<std::string> names, std::optional<int> levels, bool overwrite);

    /// Those given, and the tileset picture beside each Tiled map of levels. One that is there already may
    /// have been painted over, and is kept.
    std::vector<std::string> all_names() const;

    /// Throws as check_output_path() does.
    void check() const;
    void write(const ScatterLayout& layout) const;

private:
    std::filesystem::path tileset_of(const std::string& name) const;
    std::string contents_of(const std::string& name, const ScatterLayout& layout) const;

    std::vector<std::string> names_;
    std::optional<int> levels_;
    bool overwrite_;
};

}  // namespace gobo
