#pragma once

#include "layout.hpp"

namespace gobo {

/// The files of one scatter, which appear together or not at all.
class ScatterFiles {
public:
    /// Throws a UsageError for a name whose extension is not that of a format.
    ScatterFiles(std::vector<std::string> names, bool has_levels, bool overwrite);

    /// Those given, and the tileset picture beside each Tiled map of levels.
    std::vector<std::string> all_names() const;

    /// Throws as check_output_path() does.
    void check() const;
    void write(const ScatterLayout& layout) const;

private:
    std::vector<std::string> names_;
    bool has_levels_;
    bool overwrite_;
};

}  // namespace gobo
