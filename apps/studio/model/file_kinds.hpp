#pragma once

#include <span>
#include <string>
#include <vector>

namespace gobo::studio {

enum class FileKind { media, audio, preset, shader, palette, mesh, font, lut };

/// By its name, in any letter case. Whatever is nothing else may be a video or a picture.
FileKind kind_of(const std::string& path);

/// With their dots.
const std::vector<std::string>& extensions_of(FileKind kind);

}  // namespace gobo::studio
