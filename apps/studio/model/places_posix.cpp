#include <cstdlib>

#include "places.hpp"

namespace gobo::studio {
namespace {

namespace fs = std::filesystem;

/// The XDG base directory specification has a relative path ignored.
fs::path folder_from(const char* variable, const fs::path& otherwise) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value == '/' ? value : otherwise;
}

}  // namespace

fs::path home_folder() {
    return folder_from("HOME", fs::current_path());
}

fs::path default_state_file() {
    return folder_from("XDG_STATE_HOME", home_folder() / ".local/state") / "gobo/studio.json";
}

fs::path default_capture_folder() {
    std::error_code missing;
    return home_folder() / (fs::is_directory(home_folder() / "Videos", missing) ? "Videos/Gobo" : "Gobo");
}

}  // namespace gobo::studio
