#include <shlobj.h>

#include "places.hpp"
#include "win32.hpp"

namespace gobo::studio {

std::filesystem::path home_folder() {
    return win32::known_folder(FOLDERID_Profile);
}

/// It names this machine's files and devices, so it does not roam.
std::filesystem::path default_state_file() {
    return win32::known_folder(FOLDERID_LocalAppData) / "Gobo" / "studio.json";
}

std::filesystem::path default_capture_folder() {
    const std::filesystem::path videos = win32::known_folder(FOLDERID_Videos);
    return (videos.empty() ? home_folder() : videos) / "Gobo";
}

}  // namespace gobo::studio
