#include <cstdlib>
#include <string_view>
#include <thread>

#include "desktop.hpp"
#include "glfw.hpp"
#include "host_library.hpp"
#include "window.hpp"

// Last, since its macros take common words.
#include <X11/Xlib.h>

namespace gobo {

bool has_display() {
    const auto is_set = [](const char* variable) {
        const char* name = std::getenv(variable);
        return name != nullptr && *name != '\0';
    };
    const bool speaks_wayland =
        std::string_view(glfwGetVersionString()).find("Wayland") != std::string_view::npos;
    return is_set("DISPLAY") || (speaks_wayland && is_set("WAYLAND_DISPLAY"));
}

const char* window::opengl_remedy() {
    return "install libgl1 and libgl1-mesa-dri";
}

void window::on_desktop_lost(std::function<void()> lost) {
    if (!load_host_library("libX11.so.6", "XSetIOErrorHandler")) return;
    static std::function<void()> handler;
    handler = std::move(lost);
    XSetIOErrorHandler([](Display* display) -> int {
        // Xlib has locked it for this thread, and libGLX takes that lock when the process exits.
        XUnlockDisplay(display);
        handler();
        while (true) std::this_thread::sleep_for(std::chrono::hours(1));
    });
}

}  // namespace gobo
