#include <algorithm>
#include <filesystem>

#include "mesh.hpp"
#include "text.hpp"

namespace gobo::mesh {
namespace {

namespace fs = std::filesystem;

/// Nothing unless each part of `relative` is there in some letter case.
std::optional<fs::path> in_any_case(fs::path found, const fs::path& relative) {
    std::error_code missing;
    for (const fs::path& part : relative) {
        if (fs::exists(found / part, missing)) {
            found /= part;
            continue;
        }
        std::optional<fs::path> match;
        for (const auto& entry : fs::directory_iterator(found.empty() ? "." : found, missing)) {
            const fs::path name = entry.path().filename();
            if (lower_case(name.string()) == lower_case(part.string()) && (!match || name < *match))
                match = name;
        }
        if (!match) return std::nullopt;
        found /= *match;
    }
    return found;
}

}  // namespace

std::string find_named_file(const std::string& naming_file, std::string name) {
    // Files made on Windows have backslashes.
    std::ranges::replace(name, '\\', '/');
    name.erase(name.find_last_not_of(" \t\r") + 1);
    if (name.size() > 2 && (name.front() == '"' || name.front() == '\'') && name.back() == name.front())
        name = name.substr(1, name.size() - 2);
    const fs::path folder = fs::path(naming_file).parent_path();
    const fs::path file = fs::path(name).filename();
    for (const fs::path& relative : {fs::path(name), file, "textures" / file}) {
        if (const std::optional<fs::path> found = in_any_case(folder, relative)) return found->string();
    }
    return (folder / name).string();
}

}  // namespace gobo::mesh
