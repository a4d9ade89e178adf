#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "effect.hpp"

namespace gobo {

inline constexpr unsigned max_shader_mebibytes = 1;

/// Whether an effect's name has a folder or a shader's extension.
bool is_shader_path(const std::string& name);

/// Those of GOBO_SHADER_PATH, and then the platform's.
std::vector<std::filesystem::path> shader_folders();

/// The path of each shader in those folders and below them, by its name. The first of a name wins.
std::map<std::string, std::string> installed_shaders();
/// The path of the one of this name, in any letter case.
std::optional<std::string> find_installed_shader(const std::string& name);

/// Where its vertex shader may be. The first that exists is used.
std::vector<std::filesystem::path> vertex_paths(const std::string& path);

/// The file, and the vertex shader beside it if there is one.
ShaderText read_shader(const std::string& path);

EffectType shader_effect(const ShaderText& text);

}  // namespace gobo
