#include <cstdlib>
#include <thread>

#include "desktop.hpp"
#include "window.hpp"

// Last, since its macros take common words.
#include <X11/Xlib.h>

namespace gobo {

bool has_display() {
    const char* name = std::getenv("DISPLAY");
    return name != nullptr && *name != '\0';
}

const char* window::opengl_remedy() {
    return "install libgl1 and libgl1-mesa-dri";
}

void window::on_desktop_lost(std::function<void()> lost) {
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
