#pragma once

#include <GLFW/glfw3.h>

#include <cstdlib>
#include <span>
#include <string>

namespace gobo::window {

/// GLFW's keys are places on a US keyboard. This gives the key of the Latin letter that is printed there, if
/// one is.
inline int printed_key(int key) {
    const char* name = glfwGetKeyName(key, 0);
    const bool latin = name != nullptr && name[0] >= 'a' && name[0] <= 'z';
    return latin ? GLFW_KEY_A + name[0] - 'a' : key;
}

inline bool start_glfw() {
#ifdef GLFW_PLATFORM_X11
    // GLFW 3.4 would try Wayland first, which complains on standard error.
    const char* wayland = std::getenv("WAYLAND_DISPLAY");
    if ((wayland == nullptr || *wayland == '\0') && glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE)
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    return glfwInit() == GLFW_TRUE;
}

/// For the current context. Wayland never tears, and would make a hidden window wait for ever.
inline void wait_for_vertical_blank() {
#ifdef GLFW_PLATFORM_WAYLAND
    if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) return glfwSwapInterval(0);
#endif
    glfwSwapInterval(1);
}

/// The one that its middle is on. Wayland does not tell, so there it is the first.
inline GLFWmonitor* monitor_of(GLFWwindow* window) {
    int x = 0, y = 0, width = 0, height = 0;
    glfwGetWindowPos(window, &x, &y);
    glfwGetWindowSize(window, &width, &height);
    x += width / 2;
    y += height / 2;
    int count = 0;
    GLFWmonitor** all = glfwGetMonitors(&count);
    for (GLFWmonitor* monitor : std::span(all, count)) {
        int left = 0;
        int top = 0;
        glfwGetMonitorPos(monitor, &left, &top);
        const GLFWvidmode* mode = glfwGetVideoMode(monitor);
        if (mode != nullptr && x >= left && x < left + mode->width && y >= top && y < top + mode->height)
            return monitor;
    }
    return glfwGetPrimaryMonitor();
}

inline std::string last_error() {
    const char* text = nullptr;
    glfwGetError(&text);
    return text != nullptr ? text : "no cause given";
}

}  // namespace gobo::window
