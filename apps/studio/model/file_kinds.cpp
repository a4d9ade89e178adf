#include "file_kinds.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "text.hpp"

namespace gobo::studio {
namespace {

const std::map<FileKind, std::vector<std::string>>& extensions() {
    using enum FileKind;
    static const std::map<FileKind, std::vector<std::string>> all{
        {media, {".mp4", ".mov", ".mkv", ".webm", ".avi",  ".m4v",  ".ts",  ".mts", ".mpg",  ".wmv", ".flv",
                 ".y4m", ".gif", ".png", ".jpg",  ".jpeg", ".webp", ".bmp", ".tif", ".tiff", ".ppm"}},
        {preset, {".toml"}},
        {shader, {".fs", ".frag", ".glsl", ".isf", ".vs"}},
        {palette, {".hex", ".gpl", ".pal", ".act", ".txt", ".lmp"}},
        {mesh, {".glb", ".gltf", ".obj"}},
        {font, {".ttf", ".otf", ".ttc", ".bdf", ".pcf"}}};
    return all;
}

}  // namespace

FileKind kind_of(const std::string& path) {
    const std::filesystem::path name(lower_case(path));
    if (name.filename() == "playpal") return FileKind::palette;
    for (const auto& [kind, known] : extensions()) {
        if (std::ranges::count(known, name.extension().string()) > 0) return kind;
    }
    return FileKind::media;
}

const std::vector<std::string>& extensions_of(FileKind kind) {
    return extensions().at(kind);
}

}  // namespace gobo::studio
