#include "shader_files.hpp"

#include <algorithm>

#include "basic_host.hpp"
#include "isf.hpp"
#include "text.hpp"

namespace gobo {
namespace {

namespace fs = std::filesystem;

bool has_shader_extension(const fs::path& path) {
    constexpr std::array extensions{".fs", ".frag", ".glsl", ".isf"};
    return std::ranges::count(extensions, lower_case(path.extension().string())) > 0;
}

std::string read_text(const std::string& path) {
    const Bytes bytes = read_regular_file(path, max_shader_mebibytes, "a shader");
    return {bytes.begin(), bytes.end()};
}

}  // namespace

bool is_shader_path(const std::string& name) {
    return fs::path(name).has_parent_path() || has_shader_extension(name) ||
           lower_case(name).ends_with(".json");
}

std::map<std::string, std::string> installed_shaders() {
    constexpr int deepest = 4;
    constexpr auto options =
        fs::directory_options::skip_permission_denied | fs::directory_options::follow_directory_symlink;
    std::map<std::string, std::string> shaders;
    for (const fs::path& folder : shader_folders()) {
        std::vector<std::pair<int, fs::path>> files;
        std::error_code error;
        for (fs::recursive_directory_iterator entry(folder, options, error), end; entry != end;
             entry.increment(error)) {
            // A Mac leaves a hidden ._NAME.fs beside each file that it copies.
            const bool hidden = entry->path().filename().string().starts_with('.');
            if (hidden || entry.depth() == deepest) entry.disable_recursion_pending();
            if (!hidden && has_shader_extension(entry->path()) && entry->is_regular_file(error))
                files.emplace_back(entry.depth(), entry->path());
        }
        std::ranges::sort(files);
        for (const auto& [depth, file] : files) shaders.emplace(file.stem().string(), file.string());
    }
    return shaders;
}

std::optional<std::string> find_installed_shader(const std::string& name) {
    const std::map<std::string, std::string> shaders = installed_shaders();
    if (shaders.contains(name)) return shaders.at(name);
    for (const auto& [known, file] : shaders) {
        if (lower_case(known) == lower_case(name)) return file;
    }
    return std::nullopt;
}

std::vector<fs::path> vertex_paths(const std::string& path) {
    const auto beside = [&](const char* extension) { return fs::path(path).replace_extension(extension); };
    return {beside(".vs"), beside(".VS"), beside(".vert")};
}

ShaderText read_shader(const std::string& path) {
    ShaderText text{path, read_text(path)};
    for (const fs::path& vertex : vertex_paths(path)) {
        if (std::error_code missing; vertex == path || !fs::exists(vertex, missing)) continue;
        text.vertex_path = vertex.string();
        text.vertex = read_text(text.vertex_path);
        break;
    }
    return text;
}

EffectType shader_effect(const ShaderText& text) {
    EffectType type = isf_effect(text);
    type.source = std::make_shared<ShaderText>(text);
    return type;
}

}  // namespace gobo
