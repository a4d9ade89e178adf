#include "file_formats.hpp"

#include <algorithm>

namespace gobo {

const std::vector<std::string>& input_extensions() {
    static const std::vector<std::string> extensions{
        ".mp4",  ".mov",  ".mkv",  ".webm",  ".avi",  ".m4v",  ".ts",  ".mts", ".m2ts", ".mpg",  ".mpeg",
        ".wmv",  ".flv",  ".ogv",  ".3gp",   ".mxf",  ".y4m",  ".gif", ".png", ".apng", ".jpg",  ".jpeg",
        ".jfif", ".webp", ".avif", ".avifs", ".heic", ".heif", ".hif", ".bmp", ".tif",  ".tiff", ".tga",
        ".exr",  ".psd",  ".qoi",  ".dds",   ".dpx",  ".pcx",  ".jp2", ".ppm", ".pgm",  ".pbm",  ".pam"};
    return extensions;
}

const std::vector<std::string>& audio_extensions() {
    static const std::vector<std::string> extensions{".mp3", ".wav",  ".flac", ".m4a",  ".aac", ".ogg",
                                                     ".oga", ".opus", ".aif",  ".aiff", ".mka", ".wma"};
    return extensions;
}

const char* unread_format(const std::string& extension) {
    static const std::vector<std::pair<const char*, std::vector<std::string>>> formats{
        {"a camera's raw file", {".arw", ".cr2", ".cr3", ".dng", ".nef", ".orf", ".pef", ".raf", ".rw2"}},
        {"an Affinity file", {".afdesign", ".afphoto"}},
        {"an Aseprite file", {".ase", ".aseprite"}},
        {"a Clip Studio file", {".clip"}},
        {"a GIMP file", {".xcf"}},
        {"a JPEG XL picture", {".jxl"}},
        {"a JPEG XR picture", {".jxr", ".wdp"}},
        {"a Krita file", {".kra"}},
        {"a KTX texture", {".ktx", ".ktx2"}},
        {"an OpenRaster file", {".ora"}},
        {"a Paint.NET file", {".pdn"}},
        {"a PDF or Illustrator file", {".ai", ".eps", ".pdf"}},
        {"a large Photoshop file", {".psb"}},
        {"a Procreate file", {".procreate"}},
        {"a Radiance picture", {".hdr"}},
        {"an SVG drawing", {".svg", ".svgz"}},
        {"a ZIP archive", {".zip"}}};
    for (const auto& [name, extensions] : formats) {
        if (std::ranges::count(extensions, extension) > 0) return name;
    }
    return nullptr;
}

bool may_be_read(const std::string& extension) {
    return unread_format(extension) == nullptr || extension == ".hdr" || extension == ".jxl" ||
           extension.starts_with(".svg");
}

}  // namespace gobo
