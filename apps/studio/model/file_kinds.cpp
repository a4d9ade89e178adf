#include "file_kinds.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "file_formats.hpp"
#include "text.hpp"

namespace gobo::studio {
namespace {

const std::map<FileKind, std::vector<std::string>>& extensions() {
    using enum FileKind;
    static const std::map<FileKind, std::vector<std::string>> all{
        {media, input_extensions()},
        {audio, audio_extensions()},
        {preset, {".toml"}},
        {shader, {".fs", ".frag", ".glsl", ".isf", ".vs", ".json"}},
        {palette, {".hex", ".gpl", ".pal", ".act", ".aco", ".ase", ".txt", ".lmp"}},
        {mesh, {".glb", ".gltf", ".obj"}},
        {font, {".ttf", ".otf", ".ttc", ".bdf", ".pcf"}},
        {lut, {".cube"}}};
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
