#include "desktop.hpp"
#include "window.hpp"

// Last, since its macros take common words.
#include <windows.h>

namespace gobo {

/// A service, or a login over SSH, has a desktop that nobody sees.
bool has_display() {
    USEROBJECTFLAGS about{};
    GetUserObjectInformationW(GetProcessWindowStation(), UOI_FLAGS, &about, sizeof about, nullptr);
    return (about.dwFlags & WSF_VISIBLE) != 0;
}

const char* window::opengl_remedy() {
    return "install the graphics card's own driver";
}

/// A program never outlives its desktop.
// NOLINTNEXTLINE(performance-unnecessary-value-param): X11's keeps it.
void window::on_desktop_lost(std::function<void()> /*lost*/) {}

}  // namespace gobo
