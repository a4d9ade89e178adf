#include <cstdlib>
#include <sstream>

#include "shader_files.hpp"

namespace gobo {

std::vector<std::filesystem::path> shader_folders() {
    std::vector<std::filesystem::path> folders;
    const wchar_t* list = _wgetenv(L"GOBO_SHADER_PATH");
    std::wistringstream parts(list != nullptr ? list : L"");
    for (std::wstring folder; std::getline(parts, folder, L';');) {
        if (!folder.empty()) folders.emplace_back(folder);
    }
    for (const wchar_t* variable : {L"APPDATA", L"ProgramData"}) {
        if (const wchar_t* folder = _wgetenv(variable))
            folders.push_back(std::filesystem::path(folder) / "ISF");
    }
    return folders;
}

}  // namespace gobo
