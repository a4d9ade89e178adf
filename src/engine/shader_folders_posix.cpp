#include <cstdlib>
#include <sstream>

#include "shader_files.hpp"

namespace gobo {

std::vector<std::filesystem::path> shader_folders() {
    const auto variable = [](const char* name, const std::string& unset) {
        const char* value = std::getenv(name);
        return value != nullptr && *value != '\0' ? value : unset;
    };
    std::vector<std::filesystem::path> folders;
    const auto add = [&](const std::string& list, const char* below) {
        std::istringstream parts(list);
        for (std::string folder; std::getline(parts, folder, ':');) {
            if (!folder.empty()) folders.push_back(std::filesystem::path(folder) / below);
        }
    };
    add(variable("GOBO_SHADER_PATH", ""), "");
    add(variable("XDG_DATA_HOME", variable("HOME", "") + "/.local/share"), "ISF");
    add(variable("XDG_DATA_DIRS", "/usr/local/share:/usr/share"), "ISF");
    return folders;
}

}  // namespace gobo
